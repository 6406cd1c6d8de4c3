import { toUpstreamError, UpstreamError } from '@/lib/server/platform/outbound/upstream-error';

/** The server wants each person's own grant, and this person has none that works. */
export class NotConnected extends UpstreamError {
  constructor(
    message: string,
    /** Where they connect. It carries no credential. Absent when the key is nobody's. */
    readonly url?: string,
  ) {
    super(message, 'not_run');
  }
}

/** A failure that came before a call was sent. */
export function asNotRun(error: unknown): UpstreamError {
  const failure = toUpstreamError(error);
  return failure.fate === 'not_run' ? failure : new UpstreamError(failure.message, 'not_run');
}
