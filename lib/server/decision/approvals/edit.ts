import { isDeepStrictEqual } from 'node:util';
import { ApiError, invalidField } from '@/lib/contracts/errors';
import { digestOf } from '@/lib/engine/checks/holds';
import { inspect } from '@/lib/engine/inspect';
import { maskForApprover } from '@/lib/engine/redaction/for-approver';
import type { JsonObject } from '@/lib/engine/values/json-path';
import { hashingFor } from '@/lib/server/decision/gateway/hashing';
import type { HeldCall } from '@/lib/server/decision/gateway/prepare';
import { logArguments } from '@/lib/server/decision/gateway/logged-arguments';
import { HELD_GRACE_MS, makePayload, type Payload } from '@/lib/server/decision/ledger/payloads';
import type { Scope } from '@/lib/server/decision/scope';
import type { HeldDecision } from './read';
import type { Step } from './steps';
import { unmask } from './unmask';

export interface Edit {
  step: Pick<Step, 'edited_digest' | 'args_digest'>;
  payloads: Payload[];
}

/** Validates an approver's arguments and judges them, so that an edit that could never run is refused now. */
export async function prepareEdit(
  { runtime, workspaceId }: Scope,
  entry: HeldDecision,
  held: HeldCall,
  sent: JsonObject,
): Promise<Edit | undefined> {
  const edited = unmask(sent, maskForApprover(held.arguments), held.arguments) as JsonObject;
  if (isDeepStrictEqual(edited, held.arguments)) return undefined;
  if (!entry.approval.allow_edit)
    throw new ApiError('forbidden', 'A rule or the tool forbids editing this call. Approve it as it is, or reject it.');

  const config = await runtime.ledgers.of(workspaceId).refresh();
  const key = config.keyOf(entry.key_id);
  if (!key) throw new ApiError('conflict', 'The key that made this call no longer exists.');
  const hashing = hashingFor(runtime.keyring, workspaceId);
  const call = { ...entry, ...held, arguments: edited };
  const facts = inspect(config, call, { key, surface: entry.surface, hashing, now: runtime.ledgers.now(workspaceId) });
  const denial = facts.findings.find(({ match }) => match.verdict === 'deny')?.match;
  if (denial?.reason_code === 'invalid_arguments')
    throw invalidField('arguments', `do not fit the tool's schema: ${facts.observation.problem}`);
  if (denial)
    throw new ApiError(
      'unprocessable',
      `arguments: the edited call would be denied by "${denial.label}". ${denial.detail ?? ''}`.trim(),
    );

  const toRun = makePayload(
    runtime.keyring,
    workspaceId,
    'held',
    { ...held, arguments: edited },
    entry.approval.expires_at + HELD_GRACE_MS,
  );
  return {
    step: { edited_digest: digestOf(facts, facts.sent), args_digest: facts.rewritten.digest },
    payloads: [toRun, ...logArguments({ runtime, workspaceId, hashing }, config, facts, facts.rewritten).payloads],
  };
}
