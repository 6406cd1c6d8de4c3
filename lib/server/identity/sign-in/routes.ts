import { accountEndpoints } from '@/lib/contracts/account';
import { signInEndpoints } from '@/lib/contracts/sign-in';
import { openRoute, userRoute, workspaceRoute } from '@/lib/server/decision/route';
import { changePassword, readAccount, renameAccount } from '@/lib/server/identity/auth/account';
import { endSession } from '@/lib/server/identity/auth/sessions';
import { allowPasswords, setSsoRequired } from './require-sso';
import { createResetLink, openResetLink, redeemResetLink } from './reset-password';
import { beginSecondFactor, confirmSecondFactor, removeSecondFactor } from './second-factor';
import { serveSignIn } from './serve-sign-in';

export const signInRoutes = [
  openRoute(accountEndpoints.readSignIn, ({ runtime, request, params }) =>
    serveSignIn(runtime, request, params.action),
  ),
  openRoute(accountEndpoints.submitSignIn, ({ runtime, request, params }) =>
    serveSignIn(runtime, request, params.action),
  ),
  userRoute(accountEndpoints.get, ({ runtime, request, user }) => readAccount(runtime, request, user.id)),
  userRoute(accountEndpoints.update, ({ runtime, request, user, body }) =>
    renameAccount(runtime, request, user.id, body.name),
  ),
  userRoute(accountEndpoints.endSession, ({ runtime, request }) => endSession(runtime, request)),
  userRoute(accountEndpoints.changePassword, ({ runtime, request, user, body }) =>
    changePassword(runtime, request, user, body),
  ),
  workspaceRoute(signInEndpoints.readPolicy, ({ runtime, scope }) =>
    runtime.db.workspace.findUniqueOrThrow({ where: { id: scope.workspaceId }, select: { sso_required: true } }),
  ),
  workspaceRoute(signInEndpoints.updatePolicy, ({ scope, body }) => setSsoRequired(scope, body.sso_required)),
  userRoute(signInEndpoints.allowPasswords, ({ runtime, user, body }) =>
    allowPasswords(runtime, user, body.workspace_id),
  ),
  workspaceRoute(signInEndpoints.createResetLink, ({ scope, params }) => createResetLink(scope, params.id)),
  openRoute(signInEndpoints.readResetLink, async ({ runtime, body }) => ({
    email: (await openResetLink(runtime, body.secret)).user.email,
  })),
  openRoute(signInEndpoints.redeemResetLink, ({ runtime, body }) =>
    redeemResetLink(runtime, body.secret, body.password),
  ),
  userRoute(signInEndpoints.beginSecondFactor, ({ runtime, request, user, body }) =>
    beginSecondFactor(runtime, request, user, body.password),
  ),
  userRoute(signInEndpoints.confirmSecondFactor, ({ runtime, request, user, body }) =>
    confirmSecondFactor(runtime, request, user, body.code),
  ),
  userRoute(signInEndpoints.removeSecondFactor, ({ runtime, request, user, body }) =>
    removeSecondFactor(runtime, request, user, body),
  ),
];
