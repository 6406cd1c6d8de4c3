import type { Comparison, RuleSpec } from '@/lib/engine/model/rule-types';
import { pick, seeded } from './inputs/random';

export type BenchRule = Partial<RuleSpec> & Pick<RuleSpec, 'label' | 'verdict'>;

/** A rule that every peer can express: a tool glob and one or two comparisons. */
export interface PerCallRule extends BenchRule {
  tool_name_glob: string;
  args_match: { clauses: Comparison[] };
}

export interface BenchCall {
  tool_name: string;
  arguments: Record<string, string | number>;
  user_id: string;
  run_id: string;
}

/** The load generator puts a run's id here. */
export const RUN_SLOT = '<<run-id-slot>>';
export const CALLS_PER_RUN = 20;

const SERVICES =
  'crm billing docs tickets mail files calendar search warehouse deploy chat hr ledger inventory shipping survey ads wiki repo metrics'.split(
    ' ',
  );
const ACTIONS = ['read', 'read', 'read', 'update', 'export'];
const WORDS =
  'open invoice customer refund weekly report status order delayed summary account review budget draft'.split(' ');
const REGIONS = ['eu-west', 'eu-north', 'us-east', 'us-west', 'ap-south'];

export const TOOLS = SERVICES.flatMap((service) =>
  [...new Set(ACTIONS)].map((action) => ({
    tool_id: `${service}.${action}`,
    risk_tier: action === 'read' ? ('read_only' as const) : ('reversible_write' as const),
    cost_per_call_usd: 0.001,
  })),
);

function clausesOf(index: number): Comparison[] {
  const word = (offset: number): string => pick(WORDS, index + offset);
  return pick<Comparison[]>(
    [
      [{ path: '$.amount', op: 'gt', value: 9900 + (index % 100) }],
      [
        { path: '$.region', op: 'eq', value: pick(REGIONS, index) },
        { path: '$.amount', op: 'lt', value: 200 },
      ],
      [{ path: '$.query', op: 'regex', value: `(drop|purge) ${word(0)}` }],
      [{ path: '$.record', op: 'in', value: [1, 2, 3].map((offset) => `rec-${(index * 7 + offset) % 5000}`) }],
      [{ path: '$.query', op: 'contains', value: `${word(0)} ${word(3)}` }],
      [{ path: '$.url', op: 'glob', value: `https://host${index % 50}.example.org/*` }],
      [{ path: '$.record', op: 'eq', value: `rec-${index % 5000}` }],
    ],
    index,
  );
}

export function perCallRules(count: number): PerCallRule[] {
  return Array.from({ length: count }, (_, index) => ({
    label: `call-${index}`,
    verdict: index % 3 === 0 ? 'audit' : 'deny',
    tool_name_glob:
      index % 30 === 29
        ? '*'
        : `${pick(SERVICES, index)}.${pick(['*', 'read', 'update', 'export'], Math.floor(index / SERVICES.length))}`,
    args_match: { clauses: clausesOf(index) },
  }));
}

/** 20 sequences and 10 budgets. The limits are high, so that the calls are counted and go on. */
export function statefulRules(): BenchRule[] {
  const sequences = SERVICES.map((service, index) => ({
    label: `sequence-${index}`,
    verdict: 'audit' as const,
    sequence: {
      window_seconds: 600,
      per: index % 2 === 0 ? ('run' as const) : ('user' as const),
      steps: [
        { match: `${service}.read`, min_count: index % 2 === 0 ? 2 : 50 },
        { match: `${service}.export` },
        { match: `${pick(SERVICES, index + 1)}.*`, egress: true },
      ],
    },
  }));
  const budgets = SERVICES.slice(0, 8).map((service, index) => ({
    label: `budget-${index}`,
    verdict: 'deny' as const,
    tool_name_glob: `${service}.*`,
    rate_limit: { max_calls: 1_000_000, window_seconds: 60, per: pick(['key', 'user', 'run'] as const, index) },
  }));
  return [
    ...sequences,
    ...budgets,
    { label: 'budget-run', verdict: 'deny', cap_cost: { max_usd: 10_000, per: 'run' } },
    { label: 'budget-key', verdict: 'deny', rate_limit: { max_calls: 100_000_000, window_seconds: 3600 } },
  ];
}

export function makeCalls(count: number, seed = 1): BenchCall[] {
  const random = seeded(seed);
  return Array.from({ length: count }, () => ({
    tool_name: `${pick(SERVICES, random(1000))}.${pick(ACTIONS, random(1000))}`,
    arguments: {
      record: `rec-${random(5000)}`,
      region: pick(REGIONS, random(1000)),
      amount: random(10_000),
      query: Array.from({ length: 3 + random(5) }, () => (random(200) === 0 ? 'drop' : pick(WORDS, random(1000)))).join(
        ' ',
      ),
      ...(random(10) === 0 && { url: `https://host${random(100)}.example.org/items/${random(1000)}` }),
    },
    user_id: `user-${random(200)}`,
    run_id: RUN_SLOT,
  }));
}
