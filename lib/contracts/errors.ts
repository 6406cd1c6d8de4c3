const ERROR_STATUS = {
  invalid_json: 400,
  invalid_request: 400,
  unauthorized: 401,
  forbidden: 403,
  not_found: 404,
  method_not_allowed: 405,
  conflict: 409,
  payload_too_large: 413,
  unsupported_media_type: 415,
  idempotency_mismatch: 422,
  unprocessable: 422,
  rate_limited: 429,
  internal: 500,
  upstream_failed: 502,
  unavailable: 503,
} as const;

export type ErrorCode = keyof typeof ERROR_STATUS;

/** `details` of an `invalid_request`. */
export interface FieldProblem {
  field: string;
  message: string;
}

export interface ErrorBody {
  error: { code: ErrorCode; message: string; details?: unknown };
}

export class ApiError extends Error {
  readonly status: number;

  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly details?: unknown,
  ) {
    super(message);
    this.status = ERROR_STATUS[code];
  }

  toBody(): ErrorBody {
    return { error: { code: this.code, message: this.message, details: this.details } };
  }
}

/** Another workspace's id gets this too, so that it cannot be told from one that never existed. */
export function notFound(thing: string): ApiError {
  return new ApiError('not_found', `No such ${thing} in this workspace. Check the id.`);
}

export function invalidFields(problems: FieldProblem[]): ApiError {
  const message = problems.map(({ field, message }) => `${field}: ${message}`).join('; ');
  return new ApiError('invalid_request', message, problems);
}

export function invalidField(field: string, message: string): ApiError {
  return invalidFields([{ field, message }]);
}
