import type { ErrorBody, FieldProblem } from '@/lib/contracts/errors';
import { humanize } from './format';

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

const FOLLOWS_A_NAME = /^[a-z]+ /;

/** The API says what is wrong with a field in words that follow its name. Any other message is a sentence already. */
export function problemSentence(label: string, message: string): string {
  return FOLLOWS_A_NAME.test(message) ? `“${label}” ${message}${/[.?]$/.test(message) ? '' : '.'}` : message;
}

/** A refusal for a person. A path into a document stays as it is, since that is how they find the place. */
export function describeRefusal({ code, message, details }: ErrorBody['error']): string {
  if (code !== 'invalid_request' || !Array.isArray(details)) return message;
  const problems = details as FieldProblem[];
  if (!problems.every(({ field, message }) => /^[a-z_]+$/.test(field) && FOLLOWS_A_NAME.test(message))) return message;
  return problems.map(({ field, message }) => problemSentence(humanize(field), message)).join(' ');
}
