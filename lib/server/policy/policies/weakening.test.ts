import { expect, it } from 'vitest';
import { weakensRule } from './weakening';

const base = { label: 'Rule', verdict: 'deny', priority: 100, enabled: true, shadow_mode: false, policy_id: 'pol' };
const rule = (fields: object): any => ({ ...base, ...fields });
const clause = (path: string) => ({ path, op: 'exists' });
const chain = (window_seconds: number, min_count: number) => ({
  sequence: { window_seconds, steps: [{ match: 'a', min_count }] },
});

it.each([
  [{}, { verdict: 'audit' }],
  [{}, { enabled: false }],
  [{}, { shadow_mode: true }],
  [{}, { priority: 200 }],
  [{}, { surface: 'mcp' }],
  [{}, { only: { keys: ['key'] } }],
  [{}, { except: [{ key_id: 'key', reason: 'why' }] }],
  [{ tool_name_glob: ['a', 'b'] }, { tool_name_glob: 'a' }],
  [{ args_match: { clauses: [clause('a')] } }, { args_match: { clauses: [clause('a'), clause('b')] } }],
  [{ args_match: { clauses: [{ any: [clause('a'), clause('b')] }] } }, { args_match: { clauses: [clause('a')] } }],
  [{ egress: { deny: ['a', 'b'] } }, { egress: { deny: ['a'] } }],
  [{ egress: { allow: ['a'] } }, { egress: { allow: ['a', 'b'] } }],
  [{ egress: { allow: ['a'] } }, { egress: { allow: ['a'], new: true } }],
  [{ egress: { new: true } }, { egress: { allow: ['a'], new: true } }],
  [{ egress: { new: true, deny: ['a'] } }, { egress: { deny: ['a'] } }],
  [{ egress: { allow: ['a'], deny: ['b'] } }, { egress: { deny: ['b'] } }],
  [chain(0, 5), chain(600, 5)],
  [chain(600, 5), chain(600, 6)],
  [{ rate_limit: { max_calls: 5, window_seconds: 60 } }, { rate_limit: { max_calls: 6, window_seconds: 60 } }],
  [{ cap_cost: { max_usd: 5 } }, { cap_cost: { max_usd: 5, window_seconds: 60 } }],
  [{ max_depth: { turns: 5 } }, { max_depth: { turns: 6 } }],
  [{ verdict: 'sanitize', sanitize: { detectors: ['secrets', 'payment'] } }, { verdict: 'sanitize' }],
  [{ verdict: 'pending_approval', sanitize: {} }, { verdict: 'pending_approval' }],
  [{ verdict: 'pending_approval', approval: { approvers: ['a@example.com'] } }, { verdict: 'pending_approval' }],
  [{ verdict: 'allow', tool_name_glob: 'a' }, { verdict: 'allow' }],
  [{ verdict: 'allow' }, { verdict: 'allow', priority: 1 }],
])('%j to %j weakens, and the way back does not', (strict, lax) => {
  expect(weakensRule(rule(strict), rule(lax))).toBe(true);
  expect(weakensRule(rule(lax), rule(strict))).toBe(false);
});

it('weakens by adding an allow or deleting a live restriction, and not by renaming', () => {
  expect(weakensRule(undefined, rule({ verdict: 'allow' }))).toBe(true);
  expect(weakensRule(rule({}), undefined)).toBe(true);
  expect(weakensRule(undefined, rule({}))).toBe(false);
  expect(weakensRule(rule({ enabled: false }), undefined)).toBe(false);
  expect(weakensRule(rule({}), rule({ label: 'Other', notes: 'Why' }))).toBe(false);
});

it('a rule or a step is weakened by losing an effect, and not by gaining one', () => {
  const [few, more] = [[{ kind: 'install' }], [{ kind: 'install' }, { kind: 'grant' }]];
  const asStep = (effects: object[]) => ({ sequence: { window_seconds: 0, steps: [{ match: '*', effects }] } });
  for (const fields of [(effects: object[]) => ({ effects }), asStep]) {
    const ruleWith = (effects: object[]) => ({ verdict: 'deny', enabled: true, ...fields(effects) }) as never;
    expect(weakensRule(ruleWith(more), ruleWith(few))).toBe(true);
    expect(weakensRule(ruleWith(few), ruleWith(more))).toBe(false);
  }
});
