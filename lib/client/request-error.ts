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
  return (error.details as Partial<FieldProblem>[]).find(
    ({ field = '' }) => field === name || field.startsWith(`${name}.`) || field.startsWith(`${name}[`),
  )?.message;
}
