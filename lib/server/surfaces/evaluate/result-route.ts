import { decisionEndpoints } from '@/lib/contracts/decisions';
import { LIMITS } from '@/lib/contracts/limits';
import { type Agent, authenticateAgent } from '@/lib/server/decision/gateway/agent';
import { directRoute } from '@/lib/server/decision/gateway/agent-route';
import { decisionNamed, reportResult } from '@/lib/server/decision/gateway/results';
import { inTurn } from '@/lib/server/decision/gateway/turns';
import { noteUnread, withdrawUnread } from '@/lib/server/decision/gateway/unread';
import type { Route } from '@/lib/server/decision/route';
import { performOnBody } from '@/lib/server/decision/work';
import { jsonReply, type Reply } from '@/lib/server/platform/http/message';
import { skimming } from '@/lib/server/platform/http/skim';
import { toApiError } from '@/lib/server/platform/http/to-api-error';
import { LARGE } from '@/lib/server/platform/threads/packed';
import { resultBody } from './works';

const DECISION_ID = /"decision_?[iI]d"\s*:\s*"(dec_\w{1,100})"/g;
/** The report was read, and has nothing for provenance to miss. */
const READ_AND_REFUSED = [401, 404, 409];
const END_BYTES = 1024;

async function report(agent: Agent, bytes: Buffer): Promise<Reply> {
  const body = await performOnBody(agent, resultBody, { bytes });
  const recorded = await reportResult(agent, body);
  if (body.output !== undefined || body.truncated) withdrawUnread(agent, body.decision_id);
  return jsonReply(recorded);
}

/** The id stands before the output or after it. Finding it there lets the run wait while the body is being parsed. */
async function likelyRunOf(agent: Agent, bytes: Buffer): Promise<string | undefined> {
  const ends = bytes.toString('latin1', 0, END_BYTES) + bytes.toString('latin1', bytes.length - END_BYTES);
  for (const [, id = ''] of ends.matchAll(DECISION_ID)) {
    const decision = await decisionNamed(agent, id).catch(() => undefined);
    if (decision) return decision.run_id;
  }
  return undefined;
}

const reporting = directRoute(decisionEndpoints.result, async (agent, request) => {
  const bytes = await request.bytes(LIMITS.resultBodyBytes);
  if (bytes.length < LARGE) return report(agent, bytes);
  return inTurn(agent, await likelyRunOf(agent, bytes), bytes.length, (inItsTurn) => report(inItsTurn, bytes));
});

export const resultRoute: Route = {
  endpoint: reporting.endpoint,
  async handle(runtime, original, params) {
    const { request, found } = skimming(original, DECISION_ID);
    try {
      return await reporting.handle(runtime, request, params);
    } catch (error) {
      const failure = toApiError(runtime, error);
      for (const decision_id of READ_AND_REFUSED.includes(failure.status) ? [] : found())
        await noteUnread(await authenticateAgent(runtime, original), { decision_id }, failure.status);
      throw failure;
    }
  },
};
