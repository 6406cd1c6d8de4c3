import { ruleEndpoints } from '@/lib/contracts/rules';
import type { Scene } from '../stage';

/** A research agent that will not stop searching meets a rate limit, and then its run's budget. Others use part of theirs. */
export const budgetsHit: Scene = async (stage) => {
  stage.clock.skipTo(45 * 60_000);
  const agent = await stage.agent({ name: 'Research agent', team: 'Data' });
  await stage.api(ruleEndpoints.create, {
    body: {
      label: 'Ten web searches a minute',
      verdict: 'deny',
      tool_name_glob: 'web.search',
      rate_limit: { max_calls: 10, window_seconds: 60 },
    },
  });
  await stage.api(ruleEndpoints.create, {
    body: { label: 'One dollar a research run', verdict: 'deny', only: { keys: [agent.id] }, cap_cost: { max_usd: 1 } },
  });
  const run = agent.run({
    run_id: 'market-research',
    agent_id: 'researcher',
    user_id: 'user-23',
    tenant_id: 'tenant-eu',
  });
  await run.say('Compare the prices of every competing product.');
  await run.think(1800, 240);
  for (let page = 1; page <= 14; page++) {
    await run.call('web.search', { query: 'help desk pricing', page }, { latency_ms: 650 });
  }
  for (let turn = 1; turn <= 5; turn++) await run.think(turn * 22_000, 900);

  await stage.api(ruleEndpoints.create, {
    body: {
      label: 'Twelve searches a day for each user',
      verdict: 'deny',
      tool_name_glob: 'web.search',
      only: { keys: [agent.id] },
      rate_limit: { max_calls: 12, window_seconds: 86_400, per: 'user' },
    },
  });
  for (const [user_id, searches] of Object.entries({ 'user-18': 6, 'user-21': 2 })) {
    stage.clock.pass(2 * 60_000);
    const lookUp = agent.run({ run_id: `look-up-${user_id}`, agent_id: 'researcher', user_id });
    for (let page = 1; page <= searches; page++) await lookUp.call('web.search', { query: 'help desk reviews', page });
  }
};
