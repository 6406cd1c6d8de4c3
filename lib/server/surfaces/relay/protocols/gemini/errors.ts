import type { Dialect } from '../dialect';
import type { Failure } from '../failure';
import { type Json, objectsOf } from '../json';

const STATUS_NAMES: Record<number, string> = {
  401: 'UNAUTHENTICATED',
  403: 'PERMISSION_DENIED',
  404: 'NOT_FOUND',
  409: 'ABORTED',
  429: 'RESOURCE_EXHAUSTED',
  499: 'CANCELLED',
  500: 'INTERNAL',
  504: 'DEADLINE_EXCEEDED',
};

/** Google's `code` is the HTTP status, so Sluice's own is the `reason`. A provider's status and details stay. */
export function errorBody({ status, code, message, fields }: Failure): Json {
  return {
    error: {
      code: status,
      message,
      status: STATUS_NAMES[status] ?? (status < 500 ? 'INVALID_ARGUMENT' : 'UNAVAILABLE'),
      details: [{ '@type': 'type.googleapis.com/google.rpc.ErrorInfo', reason: code, domain: 'sluice' }],
      ...fields,
    },
  };
}

/** A wrong API key gets a 400. */
export const readRejection: Dialect['readRejection'] = ({ error }) => ({
  isAboutKey: objectsOf(error.details).some(({ reason }) => reason === 'API_KEY_INVALID'),
});
