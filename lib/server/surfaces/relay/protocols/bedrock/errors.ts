import type { Dialect } from '../dialect';
import type { Failure } from '../failure';
import { type Json, omit, stringOf } from '../json';

const EXCEPTIONS: Record<number, string> = {
  401: 'UnrecognizedClientException',
  403: 'AccessDeniedException',
  404: 'ResourceNotFoundException',
  429: 'ThrottlingException',
  503: 'ServiceUnavailableException',
  504: 'ModelTimeoutException',
};
/** By the types that the relay's own error events have. A stream may raise only a few exceptions. */
const STREAM_EXCEPTIONS = new Map([
  ['rate_limit_error', 'throttlingException'],
  ['overloaded_error', 'serviceUnavailableException'],
  ['api_error', 'modelStreamErrorException'],
  ['timeout_error', 'modelStreamErrorException'],
]);
const EXCEPTION = /^\w{1,100}Exception$/;
const BAD_SIGNATURE =
  /^(?:UnrecognizedClient|InvalidSignature|IncompleteSignature|ExpiredToken|MissingAuthenticationToken)/;
const BAD_API_KEY = /\b(?:API key|bearer token)\b/i;

export const errorBody = ({ code, message, fields }: Failure): Json => ({ message, code, ...fields });

/** AWS's SDKs choose the class of an error by this header. */
export function errorHeaders({ status, type = '' }: Failure): Record<string, string> {
  const usual = EXCEPTIONS[status] ?? (status < 500 ? 'ValidationException' : 'InternalServerException');
  return { 'x-amzn-errortype': EXCEPTION.test(type) ? type.charAt(0).toUpperCase() + type.slice(1) : usual };
}

export function streamException(type: string): string {
  if (EXCEPTION.test(type)) return type.charAt(0).toLowerCase() + type.slice(1);
  return STREAM_EXCEPTIONS.get(type) ?? 'validationException';
}

/** A wrong key gets a 403, as a model that may not be used does. */
export const readRejection: Dialect['readRejection'] = ({ status, error, header }) => {
  const [type = ''] = header('x-amzn-errortype').split(':');
  const message = stringOf(error.message ?? error.Message);
  return {
    isAboutKey: BAD_SIGNATURE.test(type) || (status === 403 && BAD_API_KEY.test(message)),
    error: { ...omit(error, 'Message'), type, message },
  };
};
