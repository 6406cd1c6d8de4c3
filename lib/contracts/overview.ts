import { z } from 'zod';
import { endpoint } from './endpoint';
import { histogramSchema, timeBoundsShape, verdictCountsSchema } from './events';

const totalsSchema = verdictCountsSchema.extend({
  calls: z.number(),
  shadowed: z.number().describe('Let through only because of shadow or observe mode'),
  cost_usd: z.number(),
});
export type Totals = z.output<typeof totalsSchema>;

const overviewSchema = z.object({
  has_traffic: z.boolean().describe('Whether any call was ever judged'),
  public_url: z.string(),
  totals: totalsSchema,
  histogram: histogramSchema,
  whole_hours: z.boolean().describe('In the top lists, an hour at an end of the range was too busy to split'),
  top_tools: z.array(totalsSchema.extend({ tool_name: z.string() })),
  top_rules: z.array(totalsSchema.extend({ rule_id: z.string(), label: z.string() })),
});
export type Overview = z.output<typeof overviewSchema>;
export type OverviewRecord = z.input<typeof overviewSchema>;

export const overviewEndpoints = {
  get: endpoint({
    method: 'GET',
    path: '/api/workspace/firewall/overview',
    summary: 'Count verdicts over time, with the busiest tools and rules',
    access: 'workspace:read',
    query: z.object(timeBoundsShape),
    response: overviewSchema,
  }),
};
