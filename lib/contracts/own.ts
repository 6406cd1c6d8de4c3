import type { z } from 'zod';
import { approvalSchema } from './approvals';
import { pageOf, pageQuery } from './common';
import { endpoint } from './endpoint';
import { agentKey } from './keys';

export const OWN_PAGE = '/my-agents';

const ownKey = agentKey.pick({ id: true, name: true, hint: true, mode: true, expires_at: true, created_at: true });
export type OwnKey = z.output<typeof ownKey>;

const ownHold = approvalSchema.pick({
  ...{ id: true, state: true, never_run: true, overtaken_by: true, outcome: true, summary: true, tool_id: true },
  ...{ key_name: true, decided_by: true, comment: true, created_at: true, expires_at: true },
} as const);
export type OwnHold = z.output<typeof ownHold>;

export const ownEndpoints = {
  keys: endpoint({
    method: 'GET',
    path: '/api/workspace/own_keys',
    summary: 'List the working keys that act in your name',
    access: 'keys:own',
    query: pageQuery,
    response: pageOf(ownKey),
  }),
  revokeKey: endpoint({
    method: 'DELETE',
    path: '/api/workspace/own_keys/{id}',
    summary: 'Revoke a key that acts in your name',
    access: 'keys:own',
  }),
  holds: endpoint({
    method: 'GET',
    path: '/api/workspace/own_holds',
    summary: 'List the calls in your name that were held in the last week, newest first',
    access: 'keys:own',
    query: pageQuery,
    response: pageOf(ownHold),
  }),
};
