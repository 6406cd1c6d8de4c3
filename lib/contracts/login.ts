import { z } from 'zod';
import { displayName } from './account';
import { identifier, pageOf, pageQuery, timeOut } from './common';
import { endpoint } from './endpoint';
import { KEY_TEMPLATE_IDS } from './key-templates';
import { agentKey, keyScopes } from './keys';

export const LOGIN_PAGE = '/login';
export const LOGIN_MINUTES = 10;
export const DEFAULT_LIFETIME_DAYS = 90;

export const loginChallenge = z.string().regex(/^[0-9a-f]{64}$/, 'must be a SHA-256 hash in lower-case hexadecimal');

/** Shown in the terminal and in the browser, so that a person can tell that a link is their own. */
export const loginCode = (challenge: string): string =>
  `${challenge.slice(0, 4)}-${challenge.slice(4, 8)}`.toUpperCase();

const mode = agentKey.shape.mode;

const memberTemplate = z.object({
  id: z.string(),
  name: z.string(),
  template: z.string().nullable(),
  scopes: z.array(z.string()),
  policy_id: z.string().nullable(),
  mode,
  lifetime_days: z.number(),
  group_ids: z.array(z.string()),
  created_at: timeOut,
});
export type MemberTemplate = z.output<typeof memberTemplate>;

export const memberTemplateEndpoints = {
  list: endpoint({
    method: 'GET',
    path: '/api/workspace/member_templates',
    summary: 'List the templates from which you may take a key of your own',
    access: 'keys:own',
    query: pageQuery.extend({
      all: z.stringbool().optional().describe('Also those of other groups. Needs the Developer role.'),
    }),
    response: pageOf(memberTemplate),
  }),
  open: endpoint({
    method: 'POST',
    path: '/api/workspace/member_templates',
    summary: 'Open a template to members',
    access: 'keys:write',
    status: 201,
    body: z.strictObject({
      name: displayName,
      template: z.enum(KEY_TEMPLATE_IDS).nullish().describe('Gives the limits, and the scopes unless they are stated.'),
      scopes: keyScopes.optional(),
      policy_id: identifier.nullish(),
      mode: mode.default('enforce'),
      group_ids: z.array(identifier).max(100).default([]).describe('Opens it to these groups only.'),
      lifetime_days: z
        .int()
        .min(1)
        .max(3650)
        .default(DEFAULT_LIFETIME_DAYS)
        .describe('After which a person logs in again.'),
    }),
    response: memberTemplate,
  }),
  close: endpoint({
    method: 'DELETE',
    path: '/api/workspace/member_templates/{id}',
    summary: 'Close a template to members; the keys that were taken from it stay',
    access: 'keys:write',
  }),
};

export const loginEndpoints = {
  confirm: endpoint({
    method: 'POST',
    path: '/api/workspace/logins',
    summary: 'Let the terminal that made this challenge collect a key in your name',
    access: 'keys:own',
    body: z.strictObject({ challenge: loginChallenge, template_id: identifier, device: displayName }),
  }),
  collect: endpoint({
    method: 'POST',
    path: '/api/v1/login',
    summary: 'Collect the key of a confirmed login, once',
    access: 'public',
    body: z.strictObject({ verifier: z.string().min(32).max(200).describe('The secret whose hash is the challenge.') }),
    response: z.object({
      login: z
        .object({ key: z.string(), email: z.string(), workspace: z.string() })
        .nullable()
        .describe('Null until someone has confirmed it.'),
    }),
  }),
  ownKey: endpoint({
    method: 'GET',
    path: '/api/v1/login',
    summary: 'Describe the key that is asking',
    access: 'agent',
    response: agentKey.pick({ name: true, mode: true, expires_at: true }).extend({ workspace: z.string() }),
  }),
  logOut: endpoint({
    method: 'DELETE',
    path: '/api/v1/login',
    summary: 'Revoke the key that is asking, if it came from a login',
    access: 'agent',
  }),
};
