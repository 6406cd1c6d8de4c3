import { z } from 'zod';
import { globMistake } from '@/lib/engine/values/glob-mistake';
import { displayName, email } from './account';
import { identifier, pageOf, pageQuery, timeOut, usd } from './common';
import { endpoint } from './endpoint';
import { KEY_TEMPLATE_IDS } from './key-templates';
import { futureTime } from './tokens';

const MAX_SCOPES = 1000;
const DAY_SECONDS = 86_400;

/** Taken for part of a name, it would restrict nothing. */
const NEAR_SUFFIX = /[\s_:-](blocked|requires?[\s_-]approvals?)$/i;

/** A tool's name may hold a space, so only one that comes before another scope parts two. */
export const BETWEEN_SCOPES = /[\s,;](?=(?:tool|model):)/;

export const keyScope = z
  .string()
  .trim()
  .max(300)
  .refine((scope) => !BETWEEN_SCOPES.test(scope), {
    message: 'holds several scopes; give each as an item of its own',
    abort: true,
  })
  .regex(
    /^(model:(chat|embeddings|\*)|tool:(?!_(blocked|requires_approval)$)\S.*)$/,
    'must be model:chat, model:embeddings, model:* or tool:<glob>, which may end in _requires_approval or _blocked',
  )
  .superRefine((scope, context) => {
    const glob = scope.replace(/^(tool|model):|_(blocked|requires_approval)$/g, '');
    const mistake = NEAR_SUFFIX.test(glob) ? 'must end in exactly _requires_approval or _blocked' : globMistake(glob);
    if (mistake) context.addIssue({ code: 'custom', message: mistake });
  });

export const keyScopes = z
  .array(keyScope)
  .max(MAX_SCOPES)
  .transform((scopes) => [...new Set(scopes)]);

/** An id that was pasted with a space would not be the one that rules and tools name. */
const unpadded = identifier
  .regex(/^(?![\s\p{Cf}])[^]*(?<![\s\p{Cf}])$/u, 'begins or ends with a space; remove it')
  .nullable();

const mode = z.enum(['enforce', 'observe']);

/** Null clears an option that may be null. */
const options = {
  tenant_id: identifier.nullable().describe('Outranks the tenant that a call claims.'),
  user_id: identifier.nullable().describe('The person the key acts for, and so the requester of its calls.'),
  service_account: identifier.nullable().describe('The service that owns the key.'),
  team: identifier.nullable(),
  agent_id: identifier.nullable().describe('Outranks the agent that a call claims.'),
  read_only: z.boolean().nullable().describe('Denies every tool that is not registered as read-only.'),
  max_rows: z.int().min(1).nullable().describe('Clamps arguments such as limit and page_size.'),
  max_usd_per_day: usd.nullable().describe('Model and tool cost over a rolling day.'),
  hold_seconds: z
    .int()
    .min(0)
    .max(3600)
    .nullable()
    .describe('How long to wait for an approver. By default the relay waits until the approval expires.'),
  on_hold: z.enum(['wait', 'reply']).nullable().describe('With reply, the relay answers at once that a call is held.'),
  on_deny: z
    .enum(['continue', 'reply'])
    .describe(
      'With continue, the default, the relay tells the model of a denial and lets it go on. With reply, it tells the client.',
    ),
};
export const KEY_OPTION_NAMES = Object.keys(options) as (keyof typeof options)[];

export const agentKey = z.object({
  id: z.string(),
  name: z.string(),
  hint: z.string(),
  status: z.enum(['active', 'expired', 'revoked']),
  scopes: z.array(z.string()),
  template: z.string().nullable(),
  policy_id: z.string().nullable(),
  mode,
  ...options,
  lineage_id: z
    .string()
    .nullable()
    .describe('On a key made by rotation, the id of the first key that it descends from.'),
  member_id: z.string().nullable().describe('On a key from a login, the member whose removal revokes it.'),
  member_template_id: z.string().nullable().describe('On a key from a login, the template that it was taken from.'),
  owner: z.string().nullable().describe('The member who answers for it, if not the one who made it.'),
  expires_at: timeOut.nullable(),
  revoked_at: timeOut.nullable(),
  created_by: z.string().nullable(),
  created_at: timeOut,
});
export type AgentKey = z.output<typeof agentKey>;

const keyState = z.object({
  frozen: z.boolean().describe('A freeze of the key, its user or the workspace denies its calls.'),
  needs_owner: z.boolean().describe('It still works, and the member who answered for it has left.'),
  replaced_by: z.string().nullable().describe('On a key that was rotated, the newest of its successors.'),
});
export type KeyState = z.output<typeof keyState>;

const listedKey = agentKey.extend(keyState.shape);
export type ListedKey = z.output<typeof listedKey>;

export const keyWithLastUse = listedKey.extend({ last_used_at: timeOut.nullable() });

const issuedKey = agentKey.extend({ key: z.string().describe('Given once.') });

const keyFields = z
  .strictObject({
    name: displayName,
    scopes: keyScopes,
    policy_id: identifier.nullable(),
    mode,
    expires_at: futureTime.nullable(),
    ...options,
    tenant_id: unpadded.describe(options.tenant_id.description ?? ''),
    user_id: unpadded.describe(options.user_id.description ?? ''),
    team: unpadded,
    owner: email.nullable().describe("A member's email. By default, whoever made the key answers for it."),
    agent_id: unpadded.describe(options.agent_id.description ?? ''),
  })
  .partial();

export const keyEndpoints = {
  list: endpoint({
    method: 'GET',
    path: '/api/workspace/keys',
    summary: 'List agent keys, newest first',
    access: 'keys:read',
    query: pageQuery.extend({
      status: agentKey.shape.status.optional(),
      mode: mode.optional(),
      user_id: identifier.optional(),
    }),
    response: pageOf(listedKey),
  }),
  create: endpoint({
    method: 'POST',
    path: '/api/workspace/keys',
    summary: 'Create an agent key',
    access: 'keys:write',
    status: 201,
    body: keyFields.extend({ name: displayName, template: z.enum(KEY_TEMPLATE_IDS).nullish() }),
    response: issuedKey,
  }),
  get: endpoint({
    method: 'GET',
    path: '/api/workspace/keys/{id}',
    summary: 'Read an agent key and its last use',
    access: 'keys:read',
    response: keyWithLastUse,
  }),
  update: endpoint({
    method: 'PATCH',
    path: '/api/workspace/keys/{id}',
    summary: 'Change an agent key',
    access: 'keys:write',
    body: keyFields,
    response: agentKey,
  }),
  revoke: endpoint({
    method: 'DELETE',
    path: '/api/workspace/keys/{id}',
    summary: 'Revoke an agent key; its record stays, so that the log can name it',
    access: 'keys:write',
  }),
  rotate: endpoint({
    method: 'POST',
    path: '/api/workspace/keys/{id}/rotate',
    summary: 'Replace an agent key with one that inherits its settings, budgets and history',
    access: 'keys:write',
    status: 201,
    body: z.strictObject({
      overlap_seconds: z
        .int()
        .min(0)
        .max(30 * DAY_SECONDS)
        .default(DAY_SECONDS)
        .describe('How long the old key keeps working. Zero revokes it at once.'),
      expires_at: futureTime.nullish().describe('By default the new key lives as long as the old one was meant to.'),
    }),
    response: issuedKey,
  }),
};
