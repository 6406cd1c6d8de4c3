import { z } from 'zod';
import { newPassword } from './account';
import { timeOut } from './common';
import { endpoint } from './endpoint';

export const RESET_LINK_HOURS = 24;

const password = z.string().max(1024);
const code = z.string().max(100).describe('From the authenticator app, or a recovery code.');
const resetSecret = z.string().min(1).max(2000);
const policy = z.strictObject({ sso_required: z.boolean() });

export const signInEndpoints = {
  readPolicy: endpoint({
    method: 'GET',
    path: '/api/workspace/sign_in',
    summary: 'Learn whether the workspace requires single sign-on',
    access: 'settings:read',
    response: policy,
  }),
  updatePolicy: endpoint({
    method: 'PATCH',
    path: '/api/workspace/sign_in',
    summary: 'Require single sign-on, or stop requiring it',
    access: 'workspace:own',
    body: policy,
    response: policy,
  }),
  allowPasswords: endpoint({
    method: 'POST',
    path: '/api/account/allow-passwords',
    summary: 'As an Owner who cannot use single sign-on, stop requiring it in a workspace',
    access: 'signed_in',
    body: z.strictObject({ workspace_id: z.string().min(1).max(200) }),
  }),
  createResetLink: endpoint({
    method: 'POST',
    path: '/api/workspace/members/{id}/password_reset',
    summary: 'Make a one-time link with which a member chooses a new password',
    access: 'members:write',
    response: z.object({
      reset_url: z.string().describe('Given once. Send it to the person yourself.'),
      expires_at: timeOut,
    }),
  }),
  readResetLink: endpoint({
    method: 'POST',
    path: '/api/password-resets/read',
    summary: 'Read whose password a link resets',
    access: 'public',
    body: z.strictObject({ secret: resetSecret }),
    response: z.object({ email: z.string() }),
  }),
  redeemResetLink: endpoint({
    method: 'POST',
    path: '/api/password-resets/redeem',
    summary: 'Choose a new password with a link, and sign the account out everywhere',
    access: 'public',
    body: z.strictObject({ secret: resetSecret, password: newPassword }),
  }),
  beginSecondFactor: endpoint({
    method: 'POST',
    path: '/api/account/second-factor',
    summary: 'Get a secret for an authenticator app',
    access: 'signed_in',
    body: z.strictObject({ password }),
    response: z.object({ secret: z.string(), uri: z.string() }),
  }),
  confirmSecondFactor: endpoint({
    method: 'POST',
    path: '/api/account/second-factor/confirm',
    summary: "Turn the second factor on with the app's first code, and sign out your other browsers",
    access: 'signed_in',
    body: z.strictObject({ code }),
    response: z.object({ recovery_codes: z.array(z.string()).describe('Given once. Each works once.') }),
  }),
  removeSecondFactor: endpoint({
    method: 'POST',
    path: '/api/account/second-factor/remove',
    summary: 'Turn the second factor off',
    access: 'signed_in',
    body: z.strictObject({ password, code }),
  }),
};
