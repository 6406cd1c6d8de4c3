import { GROUP_PREFIX } from '@/lib/contracts/groups';
import { can, describeRequirement, roleAtLeast } from '@/lib/contracts/roles';
import type { Config } from '@/lib/engine/config/config';
import type { ApprovalRecord } from '@/lib/engine/history/approval';
import type { Actor } from '@/lib/server/decision/scope';

export const ARGUMENTS_ERASED =
  "This call's arguments have been erased, so nobody can see what would run. Reject it; the agent may ask again.";

function isAmong(names: readonly string[], { email, user_id, member_id }: Actor, aliases: string[] = []): boolean {
  return names.some((name) =>
    [email.toLowerCase(), user_id, member_id, ...aliases].includes(name.trim().toLowerCase()),
  );
}

function isApprover(names: readonly string[], actor: Actor): boolean {
  return isAmong(names, actor) || actor.groups.some((name) => names.includes(GROUP_PREFIX + name.toLowerCase()));
}

export function isRequester({ requesters }: ApprovalRecord, actor: Actor, { source }: Config): boolean {
  return isAmong(requesters, actor, source.member_names?.[actor.member_id]);
}

export function whyCannotDecide({ approvers = [] }: ApprovalRecord, actor: Actor): string | undefined {
  if (!can(actor, 'approvals:decide')) return `Deciding needs ${describeRequirement('approvals:decide')}.`;
  const excluding = roleAtLeast(actor.role, 'admin') ? undefined : approvers.find((list) => !isApprover(list, actor));
  return excluding && `Only ${excluding.join(', ')} or an Admin may decide this call.`;
}

export function whyCannotApprove(record: ApprovalRecord, actor: Actor, config: Config): string | undefined {
  const isOwn = isRequester(record, actor, config) && !record.requester_may_confirm;
  return (
    whyCannotDecide(record, actor) ??
    (isOwn ? 'This call was requested in your name, so someone else must approve it.' : undefined)
  );
}
