import { ApiError, notFound } from '@/lib/contracts/errors';
import { DEFAULT_LIFETIME_DAYS, type MemberTemplate } from '@/lib/contracts/login';
import { CODING_AGENTS_SCOPE } from '@/lib/engine/tools/built-ins';
import { changeConfig } from '@/lib/server/decision/ledger/change-config';
import type { Scope } from '@/lib/server/decision/scope';
import { issueOwnKey, refuseAnotherKey, usableTemplate } from '@/lib/server/identity/logins/logins';
import { listMemberTemplates } from '@/lib/server/identity/logins/member-templates';
import type { Tx } from '@/lib/server/platform/db/client';
import type { McpSignIn } from '@/lib/server/platform/db/generated/client';
import { newId } from '@/lib/server/platform/ids';

export type Asked = Pick<McpSignIn, 'client_id' | 'client_name' | 'redirect_host' | 'server'>;

/** On offer until an Admin opens a template: from then on the templates alone say who gets what. */
async function defaultTemplate(db: Tx, workspace_id: string, { server }: Asked): Promise<MemberTemplate | undefined> {
  if (await db.memberTemplate.count({ where: { workspace_id } })) return undefined;
  return {
    id: 'default',
    name: 'Approved tools',
    template: null,
    scopes: [server === null ? 'tool:*' : `tool:${server}.*`],
    policy_id: null,
    mode: 'enforce',
    lifetime_days: DEFAULT_LIFETIME_DAYS,
    group_ids: [],
    created_at: new Date().toISOString(),
  };
}

/** Never empty: it throws why this person cannot sign the client in. */
export async function offeredTemplates(scope: Scope, asked: Asked): Promise<MemberTemplate[]> {
  const { db } = scope.runtime;
  const { workspaceId: workspace_id, actor } = scope;
  const { server } = asked;
  if (server !== null && !(await db.mcpServer.count({ where: { workspace_id, name: server } })))
    throw new ApiError(
      'not_found',
      `This workspace has no MCP server "${server}". Check the address, or the workspace.`,
    );
  await refuseAnotherKey(db, workspace_id, actor.member_id);
  const fallback = await defaultTemplate(db, workspace_id, asked);
  const templates = fallback ? [fallback] : (await listMemberTemplates(scope, { limit: Infinity })).items;
  if (templates.length === 0) throw new ApiError('forbidden', 'No key template is open to you. Ask an Admin.');
  // A template for coding agents seldom grants an MCP tool, so it is not the first choice.
  const isForCoding = ({ scopes }: MemberTemplate): number => Number(scopes.includes(CODING_AGENTS_SCOPE));
  return templates.toSorted((one, other) => isForCoding(one) - isForCoding(other));
}

/** Makes the person's key and gives the sign-in's id. Without `templateId`, from the first template on offer. */
export async function openSignIn(scope: Scope, asked: Asked, templateId?: string): Promise<string> {
  const { workspaceId: workspace_id, actor } = scope;
  const { member_id } = actor;
  const chosen = (await offeredTemplates(scope, asked)).find(({ id }) => id === (templateId ?? id));
  if (!chosen) throw notFound('template that is open to you (template_id)');
  return changeConfig(scope, async (tx) => {
    // Again under the workspace's lock, so that no removal, freeze or change of templates can come between.
    if (!(await tx.membership.count({ where: { workspace_id, id: member_id } }))) throw notFound('membership');
    await refuseAnotherKey(tx, workspace_id, member_id);
    const template =
      (chosen.id === 'default' && (await defaultTemplate(tx, workspace_id, asked))) ||
      (await usableTemplate(tx, workspace_id, chosen.id, member_id));
    const { client_id, client_name, redirect_host, server } = asked;
    // The key's text is dropped here, so only the sign-in's tokens lead to it.
    const { id: key_id, change } = await issueOwnKey(tx, scope, template, {
      member_id,
      device: `${client_name} (MCP)`,
    });
    const client = { client_id, client_name, redirect_host, server };
    const data = { workspace_id, id: newId('msi'), member_id, key_id, ...client };
    return { result: (await tx.mcpSignIn.create({ data })).id, changes: [change] };
  });
}
