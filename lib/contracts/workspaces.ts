import { z } from 'zod';
import { displayName, role } from './account';
import { timeOut } from './common';
import { endpoint } from './endpoint';

const workspace = z.object({ id: z.string(), name: z.string(), created_at: timeOut });
const current = workspace.extend({
  observing_keys: z.number().describe('Working keys in observe mode.'),
  you: z.object({ user_id: z.string(), email: z.string(), role, can_approve: z.boolean() }),
});

const asShown = (name: string): string => name.normalize().trim().replace(/\s+/g, ' ');

/** People copy the name as a page shows it. */
export const namesWorkspace = (typed: string, name: string): boolean => asShown(typed) === asShown(name);

export const workspaceEndpoints = {
  get: endpoint({
    method: 'GET',
    path: '/api/workspace',
    summary: 'Read the workspace, and who your credential acts as in it',
    access: 'workspace:read',
    response: current,
  }),
  rename: endpoint({
    method: 'PATCH',
    path: '/api/workspace',
    summary: 'Rename the workspace',
    access: 'settings:write',
    body: z.strictObject({ name: displayName }),
    response: workspace,
  }),
  delete: endpoint({
    method: 'DELETE',
    path: '/api/workspace',
    summary: 'Delete the workspace for good, with its keys, members, configuration and log',
    access: 'workspace:own',
    query: z.object({ confirm: z.string().describe("The workspace's name") }),
  }),
  create: endpoint({
    method: 'POST',
    path: '/api/workspace/workspaces',
    summary: 'Create another workspace, with you as its owner and the baseline policy',
    access: 'workspace:create',
    status: 201,
    body: z.strictObject({ name: displayName }),
    response: workspace.extend({
      token: z
        .string()
        .optional()
        .describe('An access token for the new workspace, given once and only to a caller that used a token.'),
    }),
  }),
};
