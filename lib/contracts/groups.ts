import { z } from 'zod';
import { role } from './account';
import { identifier, pageOf, pageQuery, timeOut } from './common';
import { endpoint } from './endpoint';

/** How a rule's `approvers` tells a group from an email. */
export const GROUP_PREFIX = 'group:';

export const groupName = z.string().trim().min(1, 'must not be empty').max(256);

const group = z.object({
  id: z.string(),
  name: z.string(),
  external_id: z.string().nullable(),
  provisioned: z.boolean().describe('SCIM lists its members. Otherwise the sign-on claim does.'),
  role: role.nullable(),
  can_approve: z.boolean(),
  member_count: z.number(),
  created_at: timeOut,
});
export type Group = z.output<typeof group>;

const fields = z
  .strictObject({
    name: groupName,
    external_id: identifier.nullable().describe('What the sign-on claim calls it, if not by its name.'),
    role: role.exclude(['owner']).nullable().describe('Only an Owner makes an Owner, so no group does.'),
    can_approve: z.boolean(),
  })
  .partial();
export type GroupFields = z.output<typeof fields>;

const PATH = '/api/workspace/groups';

export const groupEndpoints = {
  list: endpoint({
    method: 'GET',
    path: PATH,
    summary: 'List groups and what they give',
    access: 'members:read',
    query: pageQuery,
    response: pageOf(group),
  }),
  create: endpoint({
    method: 'POST',
    path: PATH,
    summary: 'Name a group of the sign-on claim, or one that SCIM will send',
    access: 'members:write',
    status: 201,
    body: fields.extend({ name: groupName }),
    response: group,
  }),
  get: endpoint({
    method: 'GET',
    path: `${PATH}/{id}`,
    summary: 'Read a group',
    access: 'members:read',
    response: group,
  }),
  update: endpoint({
    method: 'PATCH',
    path: `${PATH}/{id}`,
    summary: 'Change what a group gives',
    access: 'members:write',
    body: fields,
    response: group,
  }),
  remove: endpoint({
    method: 'DELETE',
    path: `${PATH}/{id}`,
    summary: 'Delete a group; its members lose what it gave',
    access: 'members:write',
  }),
};
