import { describe, expect, it } from 'vitest';
import { describeRule } from './rule';
import { warningsFor } from './warnings';

const rule = (fields: object): any => ({
  label: 'Rule',
  verdict: 'deny',
  priority: 100,
  enabled: true,
  shadow_mode: false,
  ...fields,
});
const where = (...clauses: object[]) => ({ args_match: { clauses } });
const amount = (op: string, value: unknown) => ({ path: '$.amount', op, value });

it.each([
  [{}, 'Deny any call.'],
  [
    {
      sequence: {
        window_seconds: 600,
        steps: [{ match: 'crm.*', min_count: 50 }, { match: '*.export' }, { match: '*', egress: true }],
      },
    },
    'Deny any call when it completes this chain: 50 calls or more to crm.*, then a call to *.export, then an egress call, by one key within 10 minutes.',
  ],
  [
    {
      verdict: 'pending_approval',
      tool_name_glob: ['pay', 'refund'],
      ...where(amount('gt', 500), { not: { path: '$.to', op: 'in', value: ['a', 'b'] } }),
    },
    'Hold for approval a call to pay or refund when amount is over 500 and to is not one of "a" or "b".',
  ],
  [
    { egress: { allow: ['*.example.com'], deny: ['old.example.com'] } },
    'Deny any call when it goes to old.example.com, or anywhere but *.example.com.',
  ],
  [{ verdict: 'sanitize', egress: { deny: ['*'] } }, 'Redact secrets from any call when it is egress.'],
  [
    { verdict: 'pending_approval', cap_cost: { max_usd: 5 }, on_limit: { action: 'ask', allowance: 2 } },
    'Hold for approval any call when one run would spend over $5. Approving grants $2 more.',
  ],
  [
    {
      rate_limit: { max_calls: 10, window_seconds: 90, per: 'user' },
      only: { agents: ['bot'] },
      except: [{ key_id: 'k', reason: 'x' }],
      shadow_mode: true,
    },
    'Deny any call by agent bot when one user would pass 10 such calls within 90 seconds, except for key k. In shadow mode it only records.',
  ],
])('reads %j as a sentence', (fields, sentence) => expect(describeRule(rule(fields))).toBe(sentence));

describe('warnings', () => {
  const tools = [
    { tool_id: 'pay', aliases: ['transfer'], input_schema: { properties: { amount: {} } } },
    { tool_id: 'crm.read' },
  ];
  const siblings = [rule({ label: 'Reads', verdict: 'allow', priority: 1, tool_name_glob: 'crm.*' })];
  const warnings = (fields: object) => warningsFor(rule(fields), { tools, siblings, now: 0 });

  it.each([
    [{ tool_name_glob: 'pya' }, 'matches no registered tool'],
    [{ verdict: 'allow', tool_name_glob: 'transfer' }, 'only another name of pay'],
    [{ sequence: { window_seconds: 0, steps: [{ match: 'none.*' }, { match: 'pay' }] } }, 'none.* matches no'],
    [{ tool_name_glob: 'pay', sequence: { window_seconds: 0, steps: [{ match: 'crm.read' }] } }, 'never completes'],
    [where(amount('gt', 10), amount('lte', 10)), 'No value of amount'],
    [where(amount('eq', 1), { all: [amount('in', [2, 3])] }), 'No value of amount'],
    [where(amount('exists', false), amount('gt', 1)), 'No value of amount'],
    [{ tool_name_glob: 'pay', ...where({ path: '$.amout', op: 'exists' }) }, 'named amout'],
    [{ egress: { allow: [] } }, 'no destination'],
    [{ verdict: 'allow', max_depth: { turns: 3 } }, 'no effect'],
    [{ after_reading: { data_classes: ['secret'] } }, 'data classes'],
    [{ tool_name_glob: 'crm.read' }, '"Reads" runs first'],
  ])('%j: %s', (fields, part) => expect(warnings(fields)).toEqual([expect.stringContaining(part)]));

  it.each([
    {},
    { tool_name_glob: 'model:*', cap_cost: { max_usd: 1 } },
    { tool_name_glob: 'transfer' },
    { tool_name_glob: 'crm.read', priority: 0 },
    { tool_name_glob: 'crm.read', rate_limit: { max_calls: 1, window_seconds: 1 } },
    where(amount('gt', 1), amount('lt', 1.5)),
    where(amount('gte', 10), amount('lte', 10)),
    where({ any: [amount('eq', 1), amount('eq', 2)] }),
    where({ path: '$.to[*]', op: 'eq', value: 'a' }, { path: '$.to[*]', op: 'eq', value: 'b' }),
  ])('%j has none', (fields) => expect(warnings(fields)).toEqual([]));
});
