import { z } from 'zod';
import { email, role } from './account';
import { pageOf, pageQuery, timeOut } from './common';
import { endpoint } from './endpoint';

export const member = z.object({
  id: z.string(),
  email: z.string(),
  user_id: z.string().nullable(),
  name: z.string().nullable(),
  role,
  can_approve: z.boolean(),
  groups: z
    .array(z.string())
    .describe('From SCIM or the sign-on claim. `role` and `can_approve` include what they give.'),
  status: z
    .enum(['active', 'provisioned', 'invited', 'invitation_expired'])
    .describe('Someone who is provisioned joins at their first single sign-on.'),
  invitation_expires_at: timeOut.nullable(),
  last_active_at: timeOut.nullable(),
  created_at: timeOut,
});
export type Member = z.output<typeof member>;

const invited = member.extend({ invitation_url: z.string().describe('Given once. Send it to the person yourself.') });

export const memberEndpoints = {
  list: endpoint({
    method: 'GET',
    path: '/api/workspace/members',
    summary: 'List members and open invitations',
    access: 'members:read',
    query: pageQuery,
    response: pageOf(member),
  }),
  invite: endpoint({
    method: 'POST',
    path: '/api/workspace/members',
    summary: 'Invite a person',
    access: 'members:write',
    status: 201,
    body: z.strictObject({ email, role: role.default('member'), can_approve: z.boolean().default(false) }),
    response: invited,
  }),
  get: endpoint({
    method: 'GET',
    path: '/api/workspace/members/{id}',
    summary: 'Read a member',
    access: 'members:read',
    response: member,
  }),
  update: endpoint({
    method: 'PATCH',
    path: '/api/workspace/members/{id}',
    summary: "Change a member's role or approver flag",
    access: 'members:write',
    body: z.strictObject({ role: role.optional(), can_approve: z.boolean().optional() }),
    response: member,
  }),
  remove: endpoint({
    method: 'DELETE',
    path: '/api/workspace/members/{id}',
    summary: 'Remove a member with their keys, tokens and sign-ins, or withdraw an invitation',
    access: 'members:write',
  }),
  renewInvitation: endpoint({
    method: 'POST',
    path: '/api/workspace/members/{id}/invitation',
    summary: 'Replace an invitation link with a new one',
    access: 'members:write',
    response: invited,
  }),
};
