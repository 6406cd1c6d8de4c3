import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { newStorage, newWorkspace, startServer } from '@/test/harness';

/** Loaded into every thread. The background thread throws when the file appears, with a transaction open or not. */
const CRASH_ON_CUE = `
  const fs = require('node:fs');
  if (require('node:worker_threads').workerData?.dataKeys)
    setInterval(() => {
      if (!fs.existsSync(__filename + '.cue')) return;
      fs.rmSync(__filename + '.cue');
      throw new Error('on cue');
    }, 5);`;

describe.each(['postgres', 'embedded'] as const)('the background thread, on %s', (database) => {
  test('comes back from a crash, while decisions go on and reads show each of them once', async () => {
    const storage = await newStorage(database);
    const preload = path.join(storage.folder, 'crash.cjs');
    fs.writeFileSync(preload, CRASH_ON_CUE);
    const server = await startServer({ storage, env: { NODE_OPTIONS: `--require "${preload}"` } });
    const ws = await newWorkspace(server);
    await ws.allowUnknownTools();
    const agent = await ws.newAgent();
    const crashes = () => server.logs().split('the background thread crashed').length - 1;

    let calls = 0;
    for (const crash of [1, 2]) {
      await ws.ok.get('/firewall/runs');
      fs.writeFileSync(`${preload}.cue`, '');
      for (; crashes() < crash; calls++) {
        await agent.evaluate('crm.read', { calls }, { run_id: 'run' });
        expect((await ws.ok.get('/firewall/runs')).items).toMatchObject([{ calls: calls + 1 }]);
      }
    }

    await agent.evaluate('crm.read', {}, { run_id: 'run' });
    expect((await ws.ok.get('/firewall/runs')).items).toMatchObject([{ calls: calls + 1 }]);
    expect((await ws.ok.get('/firewall/policy_file')).yaml).toContain('policies');
    expect(await server.stop()).toBe(0);
  });
});
