import { accountEndpoints } from '@/lib/contracts/account';
import { openRoute, userRoute } from '@/lib/server/decision/route';
import { changePassword, readAccount, renameAccount } from '@/lib/server/identity/auth/account';
import { endSession } from '@/lib/server/identity/auth/sessions';
import { serveSignIn } from './serve-sign-in';

export const signInRoutes = [
  openRoute(accountEndpoints.readSignIn, ({ runtime, request, params }) =>
    serveSignIn(runtime, request, params.action),
  ),
  openRoute(accountEndpoints.submitSignIn, ({ runtime, request, params }) =>
    serveSignIn(runtime, request, params.action),
  ),
  userRoute(accountEndpoints.get, ({ runtime, user }) => readAccount(runtime, user.id)),
  userRoute(accountEndpoints.update, ({ runtime, user, body }) => renameAccount(runtime, user.id, body.name)),
  userRoute(accountEndpoints.endSession, ({ runtime, request }) => endSession(runtime, request)),
  userRoute(accountEndpoints.changePassword, ({ runtime, request, user, body }) =>
    changePassword(runtime, request, user, body),
  ),
];
