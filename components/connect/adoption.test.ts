import { expect, test } from 'vitest';
import { awaitsSetUp, NO_CHOICES, planAdoption } from './adoption';

const tool = (tool_id, more = {}) => ({
  ...{ tool_id, registered: false, risk_tier: 'read_only', required_scopes: [`tool:${tool_id}`], key_ids: ['busy'] },
  ...more,
});
const observed = {
  tools: [
    tool('read', { registered: true }),
    tool('pay', { risk_tier: 'financial' }),
    tool('wipe'),
    tool('*', { problem: 'A pattern.' }),
  ],
  keys: [
    {
      ...{ key_id: 'busy', model_calls: 1, missing_scopes: ['tool:pay'] },
      scopes: ['model:chat', 'tool:pay', 'tool:read', 'tool:wipe_requires_approval'],
    },
    { key_id: 'idle', model_calls: 0, scopes: [], missing_scopes: [] },
  ],
};
const keys = [
  { id: 'busy', scopes: ['model:chat', 'tool:r*', 'tool:wipe_requires_approval'] },
  { id: 'idle', scopes: ['model:chat', 'tool:*'] },
];

test('narrowing follows the choices, and leaves alone a key that has done nothing', () => {
  const choices = { tiers: new Map([['pay', 'privileged']]), leftOut: new Set(['wipe']), owner: ' Finance ' };
  expect(planAdoption(observed, keys, choices, { narrow: true })).toMatchObject({
    tools: [{ tool_id: 'pay', risk_tier: 'privileged', owner_team: 'Finance' }],
    keys: [{ id: 'busy', scopes: ['model:chat', 'tool:pay', 'tool:read'] }],
  });
});

test('otherwise a key only gains what it lacks', () => {
  expect(planAdoption(observed, keys, NO_CHOICES, { narrow: false })).toMatchObject({
    tools: [{ tool_id: 'pay' }, { tool_id: 'wipe' }],
    keys: [{ id: 'busy', scopes: [...keys[0].scopes, 'tool:pay'] }],
  });
  expect(observed.tools.map((each) => awaitsSetUp(observed, each))).toEqual([false, true, true, false]);
});
