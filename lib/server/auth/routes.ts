import { accountEndpoints } from '@/lib/contracts/account';
import { openRoute, userRoute } from '@/lib/server/http/route';
import { keyRoutes } from '@/lib/server/keys/routes';
import { memberRoutes } from '@/lib/server/members/routes';
import { settingsRoutes } from '@/lib/server/settings/routes';
import { tokenRoutes } from '@/lib/server/tokens/routes';
import { workspaceRoutes } from '@/lib/server/workspaces/routes';
import { changePassword, readAccount, renameAccount } from './account';
import { needsSetup, setUpOwner } from './bootstrap';
import { serveSignIn } from './serve-sign-in';

export const identityRoutes = [
  openRoute(accountEndpoints.signInOptions, async ({ runtime }) => ({
    needs_setup: await needsSetup(runtime.db),
    sso_name: runtime.env.oidc?.name ?? null,
  })),
  openRoute(accountEndpoints.setUp, ({ runtime, body }) => setUpOwner(runtime, body)),
  openRoute(accountEndpoints.readSignIn, ({ runtime, request, params }) =>
    serveSignIn(runtime, request, params.action),
  ),
  openRoute(accountEndpoints.submitSignIn, ({ runtime, request, params }) =>
    serveSignIn(runtime, request, params.action),
  ),
  userRoute(accountEndpoints.get, ({ runtime, user }) => readAccount(runtime, user.id)),
  userRoute(accountEndpoints.update, ({ runtime, user, body }) => renameAccount(runtime, user.id, body.name)),
  userRoute(accountEndpoints.changePassword, ({ runtime, request, user, body }) =>
    changePassword(runtime, request, user, body),
  ),
  ...workspaceRoutes,
  ...memberRoutes,
  ...tokenRoutes,
  ...keyRoutes,
  ...settingsRoutes,
];
