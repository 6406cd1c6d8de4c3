import { changeConfig } from '@/lib/server/decision/ledger/change-config';
import type { Runtime } from '@/lib/server/decision/runtime';
import type { Author } from '@/lib/engine/model/entries';
import { memberChange } from '@/lib/server/identity/members/member-record';

/** An account is a way into each of its workspaces, so each one's log is told when the way changes. */
export async function recordAccountChange(
  runtime: Runtime,
  user_id: string,
  action: string,
  actor: Author,
  weakens = true,
): Promise<void> {
  for (const member of await runtime.db.membership.findMany({ where: { user_id } })) {
    const changes = [memberChange(action, { before: member, after: member }, weakens)];
    await changeConfig({ runtime, workspaceId: member.workspace_id, actor }, () =>
      Promise.resolve({ result: undefined, changes }),
    );
  }
}
