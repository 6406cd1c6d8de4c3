// Installs the coding agents and the Python frameworks, then runs their tests where there is no network but loopback.
import fs from 'node:fs';
import path from 'node:path';
import { ensureEnvironment, mypy } from './checks/python-environments.js';
import { ensureBuilt } from './setup/build.js';
import { fail, run, step, tool } from './setup/run.js';

const PINNED = {
  '@anthropic-ai/claude-code': '2.1.358',
  '@google/gemini-cli': '0.72.0',
  '@openai/codex': '0.177.4',
  'opencode-ai': '1.19.5',
};

const folder = path.resolve(process.env.SLUICE_AGENTS_DIR || '.cache/agents');

/** @param {[string, string]} pin */
function isInstalled([name, version]) {
  const file = path.join(folder, 'node_modules', name, 'package.json');
  return fs.existsSync(file) && fs.readFileSync(file, 'utf8').includes(`"version": "${version}"`);
}

try {
  if (!Object.entries(PINNED).every(isInstalled)) {
    fs.mkdirSync(folder, { recursive: true });
    fs.writeFileSync(path.join(folder, 'package.json'), JSON.stringify({ private: true, dependencies: PINNED }));
    const install = ['npm', 'install', '--prefix', folder, '--ignore-scripts', '--no-audit', '--no-fund'];
    await step('Installing the coding agents', () => run(install));
  }
  for (const name of ['frameworks', 'crewai', 'litellm']) await ensureEnvironment(name);
  await ensureBuilt(['wheel']);
  await step("Checking the adapters' types", async () => {
    await run(mypy('frameworks', ['--exclude', 'crewai', 'python/sluice']));
    await run(mypy('crewai', ['python/sluice/adapters/crewai.py']));
  });
  const tests = tool('vitest/vitest.mjs', 'run', '--project', 'clients', ...process.argv.slice(2));
  const offline = ['bwrap', '--dev-bind', '/', '/', '--unshare-net', '--die-with-parent'];
  await run([...offline, ...tests], { env: { SLUICE_AGENTS_DIR: folder }, live: true });
} catch (error) {
  fail(error);
}
