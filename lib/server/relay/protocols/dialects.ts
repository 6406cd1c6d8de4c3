import { objectOf, stringOf, writeJson, type Json } from './json';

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
}

export class RelayError extends Error {
  constructor(readonly failure: Failure) {
    super(failure.message);
  }
}

/** What the routes of one family of providers have in common. */
export interface Dialect {
  name: 'openai' | 'anthropic';
  keepAlive: string;
  forwardedHeaders: string[];
  credentials(apiKey: string): Record<string, string>;
  errorBody(failure: Failure): Json;
}

const ERROR_TYPES: Record<number, string> = {
  401: 'authentication_error',
  403: 'permission_error',
  404: 'not_found_error',
  429: 'rate_limit_error',
  504: 'timeout_error',
};

function describe({ status, type, code, message, fields }: Failure): Json {
  const usual = ERROR_TYPES[status] ?? (status < 500 ? 'invalid_request_error' : 'api_error');
  return { type: type ?? usual, code, message, ...fields };
}

export const dataFrame = (data: Json): string => `data: ${writeJson(data)}\n\n`;

/** The name comes from the data, so a client cannot read the frame as another kind than the relay did. */
export const eventFrame = (data: Json): string =>
  `event: ${stringOf(data.type).replace(/[\r\n]/g, '')}\n${dataFrame(data)}`;

export const openai: Dialect = {
  name: 'openai',
  keepAlive: ': keep-alive\n\n',
  forwardedHeaders: ['openai-beta'],
  credentials: (apiKey) => ({ authorization: `Bearer ${apiKey}` }),
  errorBody: (failure) => ({ error: { param: null, ...describe(failure) } }),
};

export const anthropic: Dialect = {
  name: 'anthropic',
  keepAlive: eventFrame({ type: 'ping' }),
  forwardedHeaders: ['anthropic-version', 'anthropic-beta'],
  // The earlier API version reads x-api-key, and the current SDK sends a bearer token.
  credentials: (apiKey) => ({ 'x-api-key': apiKey, authorization: `Bearer ${apiKey}` }),
  errorBody: (failure) => ({ type: 'error', error: describe(failure) }),
};

/** An error that the provider reported inside a reply with status 200. */
export function reportedError(error: unknown): RelayError {
  const { type, code, message } = typeof error === 'string' ? { type: '', code: '', message: error } : objectOf(error);
  return new RelayError({
    status: 502,
    type: stringOf(type) || undefined,
    code: stringOf(code) || stringOf(type) || 'provider_error',
    message: stringOf(message) || 'The provider reported an error.',
    retry: true,
  });
}

export function refusal(status: number, code: string, message: string, fields?: Json): RelayError {
  return new RelayError({ status, code, message, retry: false, fields });
}
