import { z } from 'zod';
import { timeOut } from './common';
import { endpoint } from './endpoint';
import { timeBoundsShape } from './events';

export const SPEND_DIMENSIONS = ['tool', 'model', 'key', 'tenant'] as const;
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
});
export type Spend = z.output<typeof spendSchema>;

export const spendEndpoint = endpoint({
  method: 'GET',
  path: '/api/workspace/firewall/budgets',
  summary: 'Get cost and limit hits per tool, model, key or tenant, to the hour; by default of the last day',
  access: 'events:read',
  query: z.object({ by: z.enum(SPEND_DIMENSIONS).default('tool'), ...timeBoundsShape }),
  response: spendSchema,
});
