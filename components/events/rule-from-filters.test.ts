import { expect, it } from 'vitest';
import { ruleSpecSchema } from '@/lib/contracts/rule-spec';
import { ruleFromFilters } from './rule-from-filters';

it('turns filters into a valid rule', () => {
  const draft = ruleFromFilters({
    tool_name: 'http_fetch',
    destination: 'drop.example.net',
    key_id: 'key_1',
    surface: 'mcp',
  });
  expect(ruleSpecSchema.parse(JSON.parse(JSON.stringify(draft)))).toMatchObject({
    label: 'Deny http_fetch to drop.example.net',
    verdict: 'deny',
    tool_name_glob: 'http_fetch',
    surface: 'mcp',
    only: { keys: ['key_1'] },
    egress: { deny: ['drop.example.net'] },
  });
  expect(draft?.notes).toBeUndefined();
});

it('names the filters that the rule does not carry', () => {
  const draft = ruleFromFilters({ key_id: 'key_1', agent_id: 'bot', user_id: 'u1' });
  expect(draft?.only).toEqual({ keys: ['key_1'] });
  expect(draft?.notes).toContain('agent_id, user_id');
});

it('offers no rule that would deny everything', () => {
  expect(ruleFromFilters({ verdict: 'deny', surface: 'api' })).toBeUndefined();
});
