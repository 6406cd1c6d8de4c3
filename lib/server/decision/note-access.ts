import { appendEntries } from './ledger/append';
import type { Scope } from './scope';

/** What leaves the log is itself logged, before any of it is sent. */
export async function noteAccess(
  { runtime, workspaceId, actor }: Scope,
  action: string,
  what: string,
  details?: Record<string, unknown>,
): Promise<void> {
  const { email, user_id, token_id } = actor;
  await appendEntries(runtime, workspaceId, [
    { type: 'note', action, summary: `${email} ${what}.`, actor: { email, user_id, token_id }, details },
  ]);
}
