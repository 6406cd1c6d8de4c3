import { expect, test } from 'vitest';
import { ensureEnvironment } from '../scripts/checks/python-environments.js';
import { attempt } from '../scripts/setup/run.js';
import { needs, OWNER, sharedServer } from './harness';

test("the Python SDK's tests pass, the scenarios that both SDKs share among them", async () => {
  needs('python');
  const env = { SLUICE_URL: sharedServer().url, SLUICE_TOKEN: OWNER.token, no_proxy: '*' };
  const { passed, output } = await attempt([await ensureEnvironment('sdk'), '-m', 'pytest', '-q', 'python'], { env });
  expect(passed, output).toBe(true);
});
