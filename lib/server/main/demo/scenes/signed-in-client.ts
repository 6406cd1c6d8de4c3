import { randomUUID } from 'node:crypto';
import { memberTemplateEndpoints } from '@/lib/contracts/login';
import { openSignIn } from '@/lib/server/identity/mcp-sign-in/open-sign-in';
import { IDLE_SECONDS } from '@/lib/server/identity/mcp-sign-in/provider';
import { recordsOf } from '@/lib/server/identity/mcp-sign-in/records';
import type { Scene } from '../stage';

/** The owner has let a desktop client use the tracker. Consent needs a browser, so this begins behind its page. */
export const signedInClient: Scene = async ({ api, runtime, workspaceId }) => {
  const template = await api(memberTemplateEndpoints.open, { body: { name: 'Tracker', scopes: ['tool:tracker.*'] } });
  const { id, email, user_id, groups } = await runtime.db.membership.findFirstOrThrow({
    where: { workspace_id: workspaceId, role: 'owner' },
  });
  const actor = { member_id: id, email, user_id: user_id ?? '', role: 'owner', can_approve: true, groups } as const;
  const client = { client_id: 'demo', client_name: 'Desktop assistant', redirect_host: '127.0.0.1', server: 'tracker' };
  const grantId = await openSignIn({ runtime, workspaceId, actor }, client, template.id);
  // A sign-in with no token would be cleared away as abandoned.
  await recordsOf(runtime, 'RefreshToken').upsert(randomUUID(), { grantId }, IDLE_SECONDS);
};
