// A terminal makes a secret and shows its hash in a link. A member confirms the hash; the secret then collects a key.
import type { BodyOf, ResponseOf } from '@/lib/contracts/endpoint';
import { ApiError } from '@/lib/contracts/errors';
import { KEY_TEMPLATES, type KeyTemplateId } from '@/lib/contracts/key-templates';
import { LOGIN_MINUTES, type loginEndpoints, type MemberTemplate } from '@/lib/contracts/login';
import type { ConfigChange } from '@/lib/engine/model/entries';
import { changeConfig } from '@/lib/server/decision/ledger/change-config';
import type { Runtime } from '@/lib/server/decision/runtime';
import type { Scope } from '@/lib/server/decision/scope';
import { keyChange } from '@/lib/server/identity/keys/key-record';
import { issueKey, keysOfMember, secondsFromNow, withStatus } from '@/lib/server/identity/keys/keys';
import type { Tx } from '@/lib/server/platform/db/client';
import { hashCredential } from '@/lib/server/platform/http/credential';
import { findMemberTemplate } from './member-templates';

const MAX_KEYS_A_MEMBER = 20;
const DAY_SECONDS = 86_400;

type Collected = ResponseOf<typeof loginEndpoints.collect>;

/** Revoked keys count too, or logging out and in again would end a freeze. */
async function refuseIfFrozen(db: Tx, workspace_id: string, memberId: string): Promise<void> {
  const freezes = await db.freeze.findMany({ where: { workspace_id, target: 'key' }, select: { target_id: true } });
  const id = { in: freezes.map(({ target_id }) => target_id) };
  if (await db.agentKey.count({ where: { ...keysOfMember(workspace_id, memberId), id } }))
    throw new ApiError('conflict', 'One of your keys is frozen. Ask an Admin to thaw it.');
}

/** Checked in the browser, where the person can read why not, and again when the key is made. */
export async function usableTemplate(
  db: Tx,
  workspace_id: string,
  id: string,
  memberId: string,
): Promise<MemberTemplate> {
  const template = await findMemberTemplate(db, workspace_id, id, memberId);
  if (template.policy_id && !(await db.policy.count({ where: { workspace_id, id: template.policy_id } })))
    throw new ApiError('conflict', "This template's policy has been deleted. Ask an Admin to open another.");
  await refuseAnotherKey(db, workspace_id, memberId);
  return template;
}

export async function refuseAnotherKey(db: Tx, workspace_id: string, memberId: string): Promise<void> {
  await refuseIfFrozen(db, workspace_id, memberId);
  const held = await db.agentKey.count({ where: { ...keysOfMember(workspace_id, memberId), ...withStatus('active') } });
  if (held >= MAX_KEYS_A_MEMBER)
    throw new ApiError('conflict', `You have ${held} keys. Log out of a machine, or ask an Admin to revoke one.`);
}

export async function issueOwnKey(
  tx: Tx,
  scope: Parameters<typeof issueKey>[1],
  { id: member_template_id, template, scopes, policy_id, mode, lifetime_days }: MemberTemplate,
  { member_id, device }: { member_id: string; device: string },
): Promise<{ key: string; id: string; change: ConfigChange }> {
  const { email } = scope.actor;
  const base = template ? KEY_TEMPLATES[template as KeyTemplateId] : undefined;
  const expires_at = secondsFromNow(Math.min(lifetime_days * DAY_SECONDS, base?.lifetimeSeconds ?? Infinity));
  const owner = { name: `${email} on ${device}`.slice(0, 100).toWellFormed(), user_id: email, member_id };
  const fields = { ...base?.options, ...owner, member_template_id, template, scopes, policy_id, mode, expires_at };
  const [created, key] = await issueKey(tx, scope, fields);
  // Opening the template was the weakening; each laptop is not another.
  return { key, id: created.id, change: { ...keyChange('create', undefined, created), weakens: false } };
}

export async function confirmLogin(
  { runtime: { db }, workspaceId: workspace_id, actor: { member_id } }: Scope,
  body: BodyOf<typeof loginEndpoints.confirm>,
): Promise<undefined> {
  await usableTemplate(db, workspace_id, body.template_id, member_id);
  // One at a time for each person, which bounds the table.
  await db.confirmedLogin.deleteMany({ where: { workspace_id, member_id } });
  const data = { ...body, workspace_id, member_id, expires_at: secondsFromNow(LOGIN_MINUTES * 60) };
  const { count } = await db.confirmedLogin.createMany({ data, skipDuplicates: true });
  if (count === 0) throw new ApiError('conflict', 'Someone else has confirmed this login. Run "sluice login" again.');
}

export async function collectLogin(runtime: Runtime, verifier: string): Promise<Collected> {
  const where = { challenge: hashCredential(verifier), expires_at: { gt: new Date() } };
  const confirmed = await runtime.db.confirmedLogin.findFirst({ where });
  if (!confirmed) return { login: null };
  const { workspace_id, member_id, template_id, device } = confirmed;
  const membership = { where: { workspace_id, id: member_id } };
  const member = await runtime.db.membership.findFirst(membership);
  if (!member?.user_id) return { login: null };

  const { email, user_id } = member;
  const scope = { runtime, workspaceId: workspace_id, actor: { email, user_id } };
  return changeConfig<Collected>(scope, async (tx) => {
    // Under the workspace's lock, so that neither a second request nor the member's removal can come between.
    const { count } = await tx.confirmedLogin.deleteMany({ where: { ...where, workspace_id, member_id } });
    if (count === 0 || !(await tx.membership.count(membership))) return { result: { login: null }, changes: [] };
    const template = await usableTemplate(tx, workspace_id, template_id, member_id);
    const { key, change } = await issueOwnKey(tx, scope, template, { member_id, device });
    const { name } = await tx.workspace.findUniqueOrThrow({ where: { id: workspace_id }, select: { name: true } });
    return { result: { login: { key, email, workspace: name } }, changes: [change] };
  });
}
