import type { connectEndpoints } from '@/lib/contracts/connect';
import type { BodyOf } from '@/lib/contracts/endpoint';
import type { AgentKey } from '@/lib/contracts/keys';
import type { ToolRecord } from '@/lib/contracts/tools';
import { requirePermission, type Scope } from '@/lib/server/decision/scope';
import { changeKey } from '@/lib/server/identity/keys/keys';
import { collectChanges, editConfig } from '@/lib/server/policy/policies/edit';
import { checkTools } from '@/lib/server/policy/tools/import';
import { insertTools } from '@/lib/server/policy/tools/tools';

/** One commit, so that no call meets a key that enforces before its tools are registered. */
export async function adopt(
  scope: Scope,
  body: BodyOf<typeof connectEndpoints.adopt>,
): Promise<{ tools: ToolRecord[]; keys: AgentKey[] }> {
  if (body.keys.length > 0) requirePermission(scope.actor, 'keys:write', 'Changing a key');
  const definitions = await checkTools(body.tools);
  return editConfig(scope, async (edit) => {
    const { changes, take } = collectChanges();
    const tools = definitions.length > 0 ? take(await insertTools(edit, definitions)) : [];
    const keys: AgentKey[] = [];
    for (const { id, ...fields } of body.keys) keys.push(take(await changeKey(edit.tx, scope.workspaceId, id, fields)));
    return { result: { tools, keys }, changes };
  });
}
