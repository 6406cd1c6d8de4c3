import { type CallToolResult, ProtocolError, ProtocolErrorCode } from '@modelcontextprotocol/server';
import type { UpstreamError } from '@/lib/server/platform/outbound/upstream-error';
import { NotConnected } from '../upstream/not-connected';

/** Why a call gave no result: a sentence for the model, and the same as fields for the client's code. */
export class Refusal extends Error {
  constructor(
    message: string,
    readonly details: { outcome: 'denied' | 'held' | 'failed' } & Record<string, unknown>,
  ) {
    super(message);
  }

  /** Details go in `_meta`, since clients check `structuredContent` against the tool's output schema. */
  toToolError(): CallToolResult {
    return {
      content: [{ type: 'text', text: this.message }],
      isError: true,
      _meta: { 'sluice/decision': this.details },
    };
  }

  toProtocolError(): ProtocolError {
    const code = this.details.outcome === 'failed' ? ProtocolErrorCode.InternalError : ProtocolErrorCode.InvalidRequest;
    return new ProtocolError(code, this.message, this.details);
  }
}

export function describeUpstreamFailure(server: string, error: UpstreamError): string {
  if (error instanceof NotConnected) return `The call to the MCP server "${server}" did not run. ${error.message}`;
  const fate = error.fate === 'unknown' ? 'The call may have run, so it was not sent again.' : 'The call did not run.';
  return `The MCP server "${server}" failed. ${error.message} ${fate}`;
}
