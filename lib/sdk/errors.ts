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
    override readonly code: 'denied' | `approval_${'pending' | 'question' | 'rejected' | 'expired' | 'used'}`,
    message: string,
    readonly decision: Decision,
    /** The approver's question, or their reason for a rejection. */
    readonly comment?: string,
  ) {
    super(code, message);
  }
}
