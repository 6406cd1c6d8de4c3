import { z } from 'zod';
import { endpoint } from './endpoint';
import { ROLES } from './roles';

/** A browser names its workspace in the header, so that two tabs can differ. */
export const WORKSPACE_HEADER = 'x-sluice-workspace';

export const MIN_PASSWORD_LENGTH = 12;

/** Why someone who proved who they are was turned away. */
export type SignInFailure =
  | 'unverified_email'
  | 'not_linked'
  | 'not_invited'
  | 'other_email'
  | 'linked_elsewhere'
  | 'other_identity'
  | 'code_needed'
  | 'wrong_code';

export const email = z
  .string()
  .trim()
  .toLowerCase()
  .max(254)
  .regex(/^[^\s@<>,;]+@[^\s@<>,;]+$/, 'must be one email address, such as name@example.com');

export const newPassword = z
  .string()
  .min(MIN_PASSWORD_LENGTH, `must have ${MIN_PASSWORD_LENGTH} characters or more`)
  .max(1024);

export const displayName = z.string().trim().min(1, 'must not be empty').max(120);
export const role = z.enum(ROLES);

const linkSecret = z.string().min(1).max(200);

const account = z.object({
  user: z.object({
    id: z.string(),
    email: z.string(),
    name: z.string(),
    has_password: z.boolean(),
    has_sso: z.boolean(),
    has_second_factor: z.boolean(),
    recovery_codes_left: z.number(),
  }),
  workspaces: z.array(
    z.object({
      id: z.string(),
      name: z.string(),
      role,
      can_approve: z.boolean(),
      needs_sso: z.boolean().describe('It requires single sign-on, and this browser used a password.'),
    }),
  ),
});
export type Account = z.output<typeof account>;

const newAccount = z.object({ email: z.string(), workspace_id: z.string() });

export const accountEndpoints = {
  get: endpoint({
    method: 'GET',
    path: '/api/account',
    summary: 'Read the signed-in person and their workspaces',
    access: 'signed_in',
    response: account,
  }),
  update: endpoint({
    method: 'PATCH',
    path: '/api/account',
    summary: 'Change your name',
    access: 'signed_in',
    body: z.strictObject({ name: displayName }),
    response: account,
  }),
  changePassword: endpoint({
    method: 'POST',
    path: '/api/account/password',
    summary: 'Change your password and sign out your other browsers',
    access: 'signed_in',
    body: z.strictObject({ current_password: z.string().max(1024), new_password: newPassword }),
  }),
  endSession: endpoint({
    method: 'DELETE',
    path: '/api/account/session',
    summary: 'Sign this browser out',
    access: 'signed_in',
  }),
  join: endpoint({
    method: 'POST',
    path: '/api/account/invitations',
    summary: 'Accept an invitation with the account you are signed in to',
    access: 'signed_in',
    body: z.strictObject({ secret: linkSecret }),
    response: z.object({ workspace_id: z.string() }),
  }),
  signInOptions: endpoint({
    method: 'GET',
    path: '/api/sign-in-options',
    summary: 'Learn how people sign in to this server',
    access: 'public',
    response: z.object({ needs_setup: z.boolean(), sso_name: z.string().nullable() }),
  }),
  setUp: endpoint({
    method: 'POST',
    path: '/api/setup',
    summary: 'Create the first owner with the link printed at start',
    access: 'public',
    status: 201,
    body: z.strictObject({
      secret: linkSecret,
      email,
      name: displayName,
      password: newPassword,
      workspace_name: displayName,
    }),
    response: newAccount,
  }),
  // The secret travels in the body, and in a link's fragment, so that no proxy logs it.
  readInvitation: endpoint({
    method: 'POST',
    path: '/api/invitations/read',
    summary: 'Read what an invitation offers',
    access: 'public',
    body: z.strictObject({ secret: linkSecret }),
    response: z.object({
      email: z.string(),
      role,
      workspace_id: z.string(),
      workspace_name: z.string(),
      sso_required: z.boolean(),
      account: z
        .enum(['none', 'signed_out', 'signed_in'])
        .describe('Whether that email has an account, and this browser is signed in to it.'),
    }),
  }),
  acceptInvitation: endpoint({
    method: 'POST',
    path: '/api/invitations/accept',
    summary: 'Accept an invitation by creating an account',
    access: 'public',
    status: 201,
    body: z.strictObject({ secret: linkSecret, name: displayName, password: newPassword }),
    response: newAccount,
  }),
  readSignIn: endpoint({
    method: 'GET',
    path: '/api/auth/{action*}',
    summary: 'Browser sign-in: CSRF token, providers and the single sign-on callback',
    access: 'public',
  }),
  submitSignIn: endpoint({
    method: 'POST',
    path: '/api/auth/{action*}',
    summary: 'Browser sign-in: submit a password, start single sign-on or sign out',
    access: 'public',
  }),
};
