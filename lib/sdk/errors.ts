import type { Decision } from './types.js';

/** The tool did not run, unless the code is `tool_timeout`. */
export class SluiceError extends Error {
  override name = 'SluiceError';

  constructor(
    /** The API's error code, or `unreachable`, `invalid_receipt` or `tool_timeout`. */
    readonly code: string,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** The firewall said no, or not yet. The message is written for the model to read. */
export class CallRefused extends SluiceError {
  override name = 'CallRefused';

  constructor(
    override readonly code: 'denied' | 'approval_pending' | 'approval_rejected' | 'approval_expired' | 'approval_used',
    message: string,
    readonly decision: Decision,
  ) {
    super(code, message);
  }
}
