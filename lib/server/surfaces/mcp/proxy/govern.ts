import { ProtocolError, ProtocolErrorCode, type Result, type Tool } from '@modelcontextprotocol/server';
import type { McpAdmission, McpUse } from '@/lib/contracts/mcp-gateway';
import { resolveHold } from '@/lib/server/decision/gateway/hold';
import { toUpstreamError, UpstreamError } from '@/lib/server/platform/outbound/upstream-error';
import type { Caller } from '../upstream/caller';
import type { UpstreamRequest } from '../upstream/connection';
import { asNotRun, NotConnected } from '../upstream/not-connected';
import { passReplyOn, refusalFor, stillHeld, Waiting } from './hold';
import { offerToConnect } from './offer-to-connect';
import { outcomeOf } from './outcome';
import type { Source } from './proxy';
import { describeUpstreamFailure, Refusal } from './refusal';
import { forwardedResult } from './request-meta';

type Allowed = Extract<McpAdmission, { outcome: 'allowed' }>;

export interface GovernedRequest {
  source: Source;
  use: McpUse;
  method: string;
  /** The client's answer to an approver's question about this call. */
  reply?: string;
  /** The request's parameters, given the arguments that the firewall put in place of the client's. */
  params(replaced: Record<string, unknown> | undefined): Record<string, unknown>;
}

export function unknownName({ kind, name }: Pick<McpUse, 'kind' | 'name'>): ProtocolError {
  return new ProtocolError(
    ProtocolErrorCode.InvalidParams,
    `Unknown ${kind}: ${name}`,
    kind === 'resource' ? { uri: name } : undefined,
  );
}

/** Pins are checked before the verdict, so that a tool that has just changed is denied as withdrawn. */
async function checkPins({ link, gate }: Source, { just_listed }: McpUse): Promise<UpstreamError | undefined> {
  try {
    await link.check(gate.inspect, just_listed ? 0 : undefined);
    return undefined;
  } catch (error) {
    if (!(error instanceof UpstreamError || error instanceof ProtocolError)) throw error;
    return asNotRun(error);
  }
}

/** A server that has lost the session never saw the call, so this is the one case in which it is sent again. */
async function sendOnce({ source: { link, gate }, use }: GovernedRequest, request: UpstreamRequest): Promise<Result> {
  try {
    return await link.request(request);
  } catch (error) {
    if (!(error instanceof UpstreamError) || error.fate !== 'session_lost') throw error;
  }
  const { intact } = await link.inspectTools(gate.inspect).catch((error: unknown) => {
    throw asNotRun(error);
  });
  if (use.kind === 'tool' && !intact.includes(use.name)) {
    throw new UpstreamError('It restarted and no longer offers this tool as it was reviewed.', 'not_run');
  }
  return link.request(request);
}

const WITHHELD =
  'The call ran, but Sluice could not record its result and so withholds it. Repeat the call only if that is harmless.';

async function run(
  request: GovernedRequest,
  allowed: Allowed,
  caller: Caller,
  failure?: UpstreamError,
): Promise<Result> {
  const { source, method } = request;
  const { decision_id, timeout_ms: timeoutMs } = allowed;
  const startedAt = performance.now();
  const report = (outcome: object): Promise<void> =>
    source.gate.report({ decision_id, latency_ms: Math.round(performance.now() - startedAt), ...outcome });
  // The model must not read what provenance has not.
  const reportOrWithhold = (outcome: object): Promise<void> =>
    report(outcome).catch(() => Promise.reject(new Refusal(WITHHELD, { outcome: 'failed', decision_id })));
  let result: Result;
  try {
    if (failure) throw failure;
    const tool = allowed.definition as Tool | undefined;
    result = await sendOnce(request, { method, params: request.params(allowed.arguments), timeoutMs, caller, tool });
  } catch (error) {
    if (error instanceof ProtocolError) {
      // The server wrote the message and the model will read it, so it counts as output too.
      await reportOrWithhold({
        error: `MCP error ${error.code}: ${error.message}`,
        output: [error.message, error.data],
      });
      throw error;
    }
    const failed = toUpstreamError(error);
    const message = describeUpstreamFailure(source.name, failed);
    await report({ error: message }).catch(() => undefined);
    throw new Refusal(message, {
      outcome: 'failed',
      decision_id,
      ...(failed instanceof NotConnected && { connect_url: failed.url }),
    });
  }
  await reportOrWithhold(outcomeOf(result));
  return forwardedResult(result);
}

interface Judged {
  use: McpUse;
  admission: McpAdmission;
  /** Why the server cannot be reached. */
  failure?: UpstreamError;
}

async function judge(source: Source, use: McpUse): Promise<Judged> {
  const failure = await checkPins(source, use);
  const isUnlisted = use.kind === 'tool' && !failure && !source.link.listed.has(use.name);
  const admission: McpAdmission = isUnlisted
    ? { outcome: 'unknown' }
    : await source.gate.admit({
        ...use,
        hash: source.link.hashes.get(use.name) ?? '',
        ...(failure && { unreachable: true }),
      });
  // The tool may have come back since the last list, and changed.
  const looksAgain = admission.outcome === 'unknown' && use.kind === 'tool' && !use.just_listed && !failure;
  return looksAgain ? judge(source, { ...use, just_listed: true }) : { use, admission, failure };
}

/** Held a second time, by a match that the approver did not see, the client has waited long enough. */
const approvalOf = ({ use, admission, failure }: Judged): string | undefined =>
  admission.outcome === 'held' && !failure && !use.approval_id ? admission.approval_id : undefined;

/** Judges a tool call, resource read or prompt, waits if it is held, runs it and records what came back. */
export async function govern(request: GovernedRequest, caller: Caller): Promise<Result> {
  const { source } = request;
  await offerToConnect(source, caller);
  const first = await judge(source, request.use);
  if (first.admission.outcome === 'held')
    first.admission = await passReplyOn(source.gate, first.admission, request.reply);
  const waiting = new Waiting(source.gate, caller);
  const { judged, unapproved } = await resolveHold(first, {
    signal: caller.signal,
    wait: (id) => waiting.wait(id, first.admission.outcome === 'held' ? first.admission.hold_seconds : 0),
    approvalOf,
    redeem: (approval_id) => judge(source, { ...first.use, approval_id }),
  });
  const { admission, failure } = judged;
  switch (admission.outcome) {
    case 'allowed':
      return run(request, admission, waiting.resumed(), failure);
    case 'unknown':
      if (request.use.kind === 'tool') await source.gate.admit({ ...request.use, arguments: undefined, unknown: true });
      throw unknownName(request.use);
    case 'denied':
      throw new Refusal(`Sluice denied this call. ${admission.reason}`, admission);
    case 'held':
      if (unapproved) throw refusalFor(admission, unapproved);
      throw stillHeld(admission, failure && describeUpstreamFailure(source.name, failure));
  }
}
