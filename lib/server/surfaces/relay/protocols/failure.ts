import { objectOf, omit, stringOf, type Json } from './json';

/** An error as the client will see it, before it takes a protocol's form. */
export interface Failure {
  status: number;
  code: string;
  message: string;
  /** The provider's own name for the error. */
  type?: string;
  /** Whether an SDK may send the request again by itself. */
  retry: boolean;
  fields?: Json;
  headers?: Record<string, string>;
  providerStatus?: number;
  /** The provider did no work, so nothing is charged. */
  free?: boolean;
}

export class RelayError extends Error {
  constructor(readonly failure: Failure) {
    super(failure.message);
  }
}

const ERROR_TYPES: Record<number, string> = {
  401: 'authentication_error',
  403: 'permission_error',
  404: 'not_found_error',
  429: 'rate_limit_error',
  504: 'timeout_error',
};

/** The fields that OpenAI's and Anthropic's errors share. */
export function errorFields({ status, type, code, message, fields }: Failure): Json {
  const usual = ERROR_TYPES[status] ?? (status < 500 ? 'invalid_request_error' : 'api_error');
  return { type: type ?? usual, code, message, ...fields };
}

/** The error in a body, which may be bare, under `error`, or the first of a list. */
export function errorIn(body: unknown): Json {
  const holder = objectOf(Array.isArray(body) ? body[0] : body);
  const error = holder.error ?? holder;
  if (Array.isArray(error)) return objectOf(error[0]);
  return typeof error === 'string' ? { message: error } : objectOf(error);
}

/** An error in the provider's own words. */
export function reportedError(error: unknown, otherwise = 'The provider reported an error.'): RelayError {
  const reported = errorIn({ error });
  return new RelayError({
    status: 502,
    type: stringOf(reported.type) || undefined,
    code: stringOf(reported.code) || stringOf(reported.type) || 'provider_error',
    message: stringOf(reported.message) || otherwise,
    fields: omit(reported, 'type', 'code', 'message'),
    retry: true,
  });
}

export function refusal(status: number, code: string, message: string, fields?: Json): RelayError {
  return new RelayError({ status, code, message, retry: false, fields });
}

/** A class does not cross threads, so a refusal goes as data. */
export type Refusable<Value> = { value: Value } | { failure: Failure };

export function asRefused(error: unknown): { failure: Failure } {
  if (error instanceof RelayError) return { failure: error.failure };
  throw error;
}

export function refusable<Value>(work: () => Value): Refusable<Value> {
  try {
    return { value: work() };
  } catch (error) {
    return asRefused(error);
  }
}

export function unlessRefused<Value>(result: Refusable<Value>): Value {
  if ('failure' in result) throw new RelayError(result.failure);
  return result.value;
}
