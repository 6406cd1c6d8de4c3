import type { Page } from '@/lib/contracts/common';
import type { BodyOf, QueryOf } from '@/lib/contracts/endpoint';
import { ApiError, invalidField, notFound } from '@/lib/contracts/errors';
import { KEY_TEMPLATES } from '@/lib/contracts/key-templates';
import type { MemberTemplate, memberTemplateEndpoints } from '@/lib/contracts/login';
import type { ConfigChange } from '@/lib/engine/model/entries';
import { changeConfig } from '@/lib/server/decision/ledger/change-config';
import { requirePermission, type Scope } from '@/lib/server/decision/scope';
import { findGroup } from '@/lib/server/identity/groups/save-group';
import { requirePolicy } from '@/lib/server/identity/keys/keys';
import { isOpenTo, readGroups } from '@/lib/server/identity/members/standing';
import type { Tx } from '@/lib/server/platform/db/client';
import type { MemberTemplate as TemplateRow } from '@/lib/server/platform/db/generated/client';
import { newId } from '@/lib/server/platform/ids';
import { pageFrom } from '@/lib/server/platform/paging';

const MAX_TEMPLATES = 50;

const templateView = ({ workspace_id, ...row }: TemplateRow): MemberTemplate => ({
  ...row,
  mode: row.mode as MemberTemplate['mode'],
  created_at: row.created_at.toISOString(),
});

function templateChange(action: 'create' | 'delete', { id, created_at, ...state }: MemberTemplate): ConfigChange {
  const change = { action, resource: 'member_template', resource_id: id, name: state.name };
  return action === 'create' ? { ...change, after: state, weakens: true } : { ...change, before: state };
}

async function templatesOf(db: Tx, workspace_id: string, memberId?: string): Promise<MemberTemplate[]> {
  const all = (await db.memberTemplate.findMany({ where: { workspace_id }, orderBy: { id: 'asc' } })).map(templateView);
  if (memberId === undefined) return all;
  const member = await db.membership.findFirst({ where: { workspace_id, id: memberId } });
  const groups = member ? (await readGroups(db, workspace_id))(member) : [];
  return all.filter((template) => isOpenTo(template, groups));
}

export async function listMemberTemplates(
  { runtime, workspaceId, actor }: Scope,
  query: QueryOf<typeof memberTemplateEndpoints.list>,
): Promise<Page<MemberTemplate>> {
  if (query.all) requirePermission(actor, 'keys:read', 'Listing all templates');
  const templates = await templatesOf(runtime.db, workspaceId, query.all ? undefined : actor.member_id);
  return pageFrom(templates, query, ({ id }) => id);
}

/** With `memberId`, only among those that are open to that member. */
export async function findMemberTemplate(
  db: Tx,
  workspace_id: string,
  id: string,
  memberId?: string,
): Promise<MemberTemplate> {
  const template = (await templatesOf(db, workspace_id, memberId)).find((one) => one.id === id);
  if (!template) throw notFound('template that is open to you');
  return template;
}

export function openTemplate(scope: Scope, body: BodyOf<typeof memberTemplateEndpoints.open>): Promise<MemberTemplate> {
  const base = body.template ? KEY_TEMPLATES[body.template] : undefined;
  if (base?.needsTenant) throw invalidField('template', 'is bound to a tenant, and so cannot be opened to members');
  const scopes = body.scopes ?? base?.scopes;
  if (!scopes) throw invalidField('scopes', 'is required without a template');
  const { workspaceId: workspace_id } = scope;
  return changeConfig(scope, async (tx) => {
    await requirePolicy(tx, workspace_id, body.policy_id);
    for (const id of body.group_ids) await findGroup(tx, workspace_id, id);
    const open = await tx.memberTemplate.findMany({ where: { workspace_id }, select: { name: true } });
    if (open.some(({ name }) => name === body.name))
      throw new ApiError('conflict', 'A template of this name is already open to members. Close it first.');
    if (open.length >= MAX_TEMPLATES)
      throw new ApiError('conflict', `At most ${MAX_TEMPLATES} templates can be open to members. Close one first.`);
    const data = { ...body, scopes, workspace_id, id: newId('mtp') };
    const result = templateView(await tx.memberTemplate.create({ data }));
    return { result, changes: [templateChange('create', result)] };
  });
}

export function closeTemplate(scope: Scope, id: string): Promise<undefined> {
  return changeConfig(scope, async (tx) => {
    const before = await findMemberTemplate(tx, scope.workspaceId, id);
    await tx.memberTemplate.deleteMany({ where: { workspace_id: scope.workspaceId, id } });
    return { result: undefined, changes: [templateChange('delete', before)] };
  });
}
