/** Passes the caller's span on to Sluice. Anything but a `traceparent` is dropped, since a bad header would fail the call. */
export function traceHeader(traceparent: unknown): Record<string, string> {
  return typeof traceparent === 'string' && /^[\da-f-]{55}$/.test(traceparent) ? { traceparent } : {};
}
