import type { ErrorBody, FieldProblem } from '@/lib/contracts/errors';

export class RequestError extends Error {
  constructor(
    /** 0 when the server could not be reached. */
    readonly status: number,
    message: string,
    readonly code?: ErrorBody['error']['code'],
    readonly details?: unknown,
  ) {
    super(message);
  }
}

/** What the server said about a field or anything inside it, for the `error` of a `Field`. */
export function fieldError(error: Error | null | undefined, name: string): string | undefined {
  if (!(error instanceof RequestError) || !Array.isArray(error.details)) return undefined;
  return problemAt(error.details as Partial<FieldProblem>[], name);
}

export function problemAt(problems: Partial<FieldProblem>[], name: string): string | undefined {
  return problems.find(
    ({ field = '' }) => field === name || field.startsWith(`${name}.`) || field.startsWith(`${name}[`),
  )?.message;
}
