import { agentApprovalEndpoints } from '@/lib/contracts/approvals';
import { decisionEndpoints, type ResultRequest } from '@/lib/contracts/decisions';
import { LIMITS } from '@/lib/contracts/limits';
import { mcpWrapEndpoints } from '@/lib/contracts/mcp-gateway';
import type { Gate } from '@/lib/server/surfaces/mcp/proxy/proxy';
import type { Api } from '../api-client';
import { traceHeader } from '../trace-header';

// JSON may need six bytes for one character.
const MAX_REPORTED_CHARS = LIMITS.resultBodyBytes / 8;

/** Of a result too large to report, provenance gets the beginning and is told that there was more. */
function withinLimit(result: ResultRequest): ResultRequest {
  if (Buffer.byteLength(JSON.stringify(result)) <= LIMITS.resultBodyBytes) return result;
  const text = typeof result.output === 'string' ? result.output : JSON.stringify(result.output);
  return {
    ...result,
    truncated: true,
    output: text?.slice(0, MAX_REPORTED_CHARS),
    error: result.error && String(result.error).slice(0, 1000),
  };
}

export function remoteGate(api: Api, server: string, warn: (message: string) => void): Gate {
  const params = { server };
  return {
    inspect: (body) => api(mcpWrapEndpoints.inspect, { params, body }),
    offer: (body) => api(mcpWrapEndpoints.offer, { params, body }),
    admit: ({ traceparent, ...body }) => api(mcpWrapEndpoints.admit, { params, body }, traceHeader(traceparent)),
    waitForApproval: (id, waitMs) =>
      api(agentApprovalEndpoints.wait, { params: { id }, query: { wait: Math.max(waitMs, 0) / 1000 } }),
    replyToApprover: (id, message) => api(agentApprovalEndpoints.reply, { params: { id }, body: { message } }),
    async report(result) {
      await api(decisionEndpoints.result, { body: withinLimit(result) }).catch((error: Error) => {
        warn(`A result was not recorded. ${error.message}`);
        throw error;
      });
    },
  };
}
