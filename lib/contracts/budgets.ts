import { z } from 'zod';
import { PRINCIPALS } from '@/lib/engine/model/rule-types';
import { pageOf, pageQuery, timeOut } from './common';
import { endpoint } from './endpoint';
import { timeBoundsShape } from './events';

export const SPEND_DIMENSIONS = ['tool', 'model', 'key', 'user', 'tenant'] as const;
export type SpendDimension = (typeof SPEND_DIMENSIONS)[number];

const figures = { calls: z.number().describe('Those let through'), cost_usd: z.number(), limit_hits: z.number() };

const spendSchema = z.object({
  total: z.object(figures),
  items: z
    .array(z.object({ id: z.string(), name: z.string(), ...figures }))
    .describe('The hundred that cost or were limited most'),
  buckets: z.array(
    z.object({
      at: timeOut,
      cost_usd: z.array(z.number()).describe('Of each of the first items in turn, and last of all the rest'),
      limit_hits: z.array(z.number()),
    }),
  ),
  whole_hours: z.boolean().describe('An hour at an end of the range was too busy to split, and counts whole'),
});
export type Spend = z.output<typeof spendSchema>;

export const spendEndpoint = endpoint({
  method: 'GET',
  path: '/api/workspace/firewall/budgets',
  summary: 'Get cost and limit hits per tool, model, key, user or tenant; by default of the last day',
  access: 'events:read',
  query: z.object({ by: z.enum(SPEND_DIMENSIONS).default('tool'), ...timeBoundsShape }),
  response: spendSchema,
});

/** Past this many subjects, those that called last are ranked. */
export const MOST_SUBJECTS_RANKED = 10_000;

const subjectUseSchema = z.object({
  subject: z.string().describe('The id that the budget counts under'),
  per: z.enum(PRINCIPALS).describe("The kind of id: the rule's own, or `key` for calls that lacked one"),
  name: z.string().optional().describe("A key's name, for those who may read keys"),
  tenant_id: z.string().optional().describe('The tenant that the id belongs to, where the key is bound to one'),
  used: z.number(),
  limit: z.number().describe('With any allowance that an approver granted'),
  remaining: z.number(),
  refills_at: timeOut.nullable().describe('When more is next left than now; null if time alone frees nothing'),
  resets_at: timeOut.nullable().describe('When all of the present use has left the window'),
});
export type SubjectUse = z.output<typeof subjectUseSchema>;

export const usageEndpoint = endpoint({
  method: 'GET',
  path: '/api/workspace/firewall/rules/{id}/usage',
  summary: "List each subject's use of a budget, fullest first",
  access: 'policies:read',
  query: pageQuery,
  response: pageOf(subjectUseSchema).extend({
    unit: z.enum(['calls', 'usd', 'turns']),
    subjects: z.number().describe('How many are listed, over all pages'),
    partial: z.boolean().describe(`Only the ${MOST_SUBJECTS_RANKED} subjects that called last were ranked`),
  }),
});
