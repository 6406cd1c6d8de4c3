import type { EvaluateRequest } from '@/lib/contracts/decisions';
import { ApiError } from '@/lib/contracts/errors';
import { LIMITS } from '@/lib/contracts/limits';
import { takeTypedReply } from '@/lib/server/decision/approvals/typed-reply';
import { type Agent, authenticateAgent } from '@/lib/server/decision/gateway/agent';
import { contextOf } from '@/lib/server/decision/gateway/context';
import { recordPrompt } from '@/lib/server/decision/gateway/prompts';
import { noteUnread } from '@/lib/server/decision/gateway/unread';
import type { Runtime } from '@/lib/server/decision/runtime';
import { aside } from '@/lib/server/decision/work';
import type { Incoming } from '@/lib/server/platform/http/message';
import { skimming } from '@/lib/server/platform/http/skim';
import { toApiError } from '@/lib/server/platform/http/to-api-error';
import { LARGE } from '@/lib/server/platform/threads/packed';
import { callOf, rememberProject } from './call-of';
import type { CodingAgent, HookAnswer, HookEvent, ToolUse } from './coding-agent';
import { afterToolUse, beforeToolUse } from './tool-use';
import { hookBody, type ReadHook, readHook } from './works';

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

async function readBody(runtime: Runtime, workspaceId: string, adapter: CodingAgent, bytes: Buffer): Promise<ReadHook> {
  if (bytes.length < LARGE) return readHook(adapter, bytes);
  return aside(
    { runtime, workspaceId },
    hookBody,
    { bytes, agentId: adapter.id },
    { size: bytes.length, moved: [bytes] },
  );
}

/** Agents run the tool when a hook fails, so every failure, a wrong key included, is answered as a denial. */
export async function answerHook(runtime: Runtime, request: Incoming, adapter: CodingAgent): Promise<object> {
  const skimmed = skimming(request);
  let body: unknown;
  let agent: Agent | undefined;
  try {
    const bytes = await skimmed.request.bytes(LIMITS.resultBodyBytes);
    const authenticated = authenticateAgent(runtime, request);
    // A stranger's body is read too, since it says in what form to refuse. Strangers have one share between them.
    agent = await authenticated.catch(() => undefined);
    const read = await readBody(runtime, agent?.workspaceId ?? '', adapter, bytes);
    body = read.fields;
    agent = await authenticated;
    if ('error' in read) throw new ApiError(read.error.code, read.error.message, read.error.details);
    const { event } = read;
    const { cwd } = read.fields;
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
