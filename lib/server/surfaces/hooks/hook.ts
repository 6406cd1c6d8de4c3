import type { EvaluateRequest } from '@/lib/contracts/decisions';
import { LIMITS } from '@/lib/contracts/limits';
import { takeTypedReply } from '@/lib/server/decision/approvals/typed-reply';
import { type Agent, authenticateAgent } from '@/lib/server/decision/gateway/agent';
import { contextOf } from '@/lib/server/decision/gateway/context';
import { recordPrompt } from '@/lib/server/decision/gateway/prompts';
import { noteUnread } from '@/lib/server/decision/gateway/unread';
import type { Runtime } from '@/lib/server/decision/runtime';
import type { Incoming } from '@/lib/server/platform/http/message';
import { readJson } from '@/lib/server/platform/http/read-json';
import { skimming } from '@/lib/server/platform/http/skim';
import { toApiError } from '@/lib/server/platform/http/to-api-error';
import { callOf, rememberProject } from './call-of';
import type { CodingAgent, HookAnswer, HookEvent, ToolUse } from './coding-agent';
import { afterToolUse, beforeToolUse } from './tool-use';
import { fieldsOf } from './translate';

const LONGEST_PATH = 4096;

async function answer(agent: Agent, request: Incoming, adapter: CodingAgent, event: HookEvent): Promise<HookAnswer> {
  const inContext = async (use: ToolUse): Promise<EvaluateRequest> => ({
    agent_id: adapter.id,
    ...contextOf(request),
    ...(await callOf(agent, adapter, use)),
  });
  if (event.type === 'before_tool') return beforeToolUse(agent, request, await inContext(event.use), adapter);
  if (event.type === 'after_tool') await afterToolUse(agent, await inContext(event.use), event.result);
  if (event.type === 'prompt') {
    await recordPrompt(agent, event.run_id, event.text);
    await takeTypedReply(agent, event.text);
  }
  return { action: 'proceed' };
}

/** Agents run the tool when a hook fails, so every failure, a wrong key included, is answered as a denial. */
export async function answerHook(runtime: Runtime, request: Incoming, adapter: CodingAgent): Promise<object> {
  const skimmed = skimming(request);
  let body: unknown;
  let agent: Agent | undefined;
  try {
    body = await readJson(skimmed.request, LIMITS.resultBodyBytes);
    agent = await authenticateAgent(runtime, request);
    const event = adapter.read(body);
    const { cwd } = fieldsOf(body);
    if (adapter.movesCwd && event.type === 'prompt' && typeof cwd === 'string')
      await rememberProject(agent, event.run_id, cwd.slice(0, LONGEST_PATH));
    return adapter.write(await answer(agent, request, adapter, event), event.type);
  } catch (error) {
    const { message, status } = toApiError(runtime, error);
    const sent = { body, head: skimmed.head() };
    const run_id = adapter.runOfLostResult(sent);
    if (run_id !== undefined) {
      agent ??= await authenticateAgent(runtime, request).catch(() => undefined);
      if (agent) await noteUnread(agent, { run_id }, status);
    }
    return adapter.writeFailure(`Sluice could not check this. ${message}`, sent);
  }
}
