import * as api from '@/lib/contracts/account';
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
  openRoute(api.getSignInOptions, async ({ runtime }) => ({
    needs_setup: await needsSetup(runtime.db),
    sso_name: runtime.env.oidc?.name ?? null,
  })),
  openRoute(api.completeSetup, ({ runtime, body }) => setUpOwner(runtime, body)),
  openRoute(api.readSignIn, ({ runtime, request, params }) => serveSignIn(runtime, request, params.action)),
  openRoute(api.submitSignIn, ({ runtime, request, params }) => serveSignIn(runtime, request, params.action)),
  userRoute(api.getAccount, ({ runtime, user }) => readAccount(runtime, user.id)),
  userRoute(api.updateAccount, ({ runtime, user, body }) => renameAccount(runtime, user.id, body.name)),
  userRoute(api.changePassword, ({ runtime, request, user, body }) => changePassword(runtime, request, user, body)),
  ...workspaceRoutes,
  ...memberRoutes,
  ...tokenRoutes,
  ...keyRoutes,
  ...settingsRoutes,
];
