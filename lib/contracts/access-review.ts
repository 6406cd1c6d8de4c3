import { z } from 'zod';
import { windowSeconds } from './common';
import { endpoint } from './endpoint';
import { keyWithLastUse } from './keys';
import { member } from './members';
import { accessToken } from './tokens';

const query = z.object({ window: windowSeconds.prefault('30d').describe('How far back a use counts.') });

const accessReview = z.object({
  members: z.array(member),
  tokens: z.array(accessToken.extend({ owner: z.string() })),
  keys: z.array(
    keyWithLastUse.extend({
      calls: z.number().describe('In the window, with those of the keys it was rotated from.'),
      unused_scopes: z
        .array(z.string())
        .describe('Scopes that grant something, and that no call in the window needed.'),
    }),
  ),
});
export type AccessReview = z.output<typeof accessReview>;

export const accessReviewEndpoints = {
  get: endpoint({
    method: 'GET',
    path: '/api/workspace/access-review',
    summary: 'List members, tokens and keys with their last use and unused scopes',
    access: 'audit:read',
    query,
    response: accessReview,
  }),
  export: endpoint({
    method: 'GET',
    path: '/api/workspace/access-review/export',
    summary: 'Export the access review as CSV',
    access: 'audit:read',
    query,
  }),
};
