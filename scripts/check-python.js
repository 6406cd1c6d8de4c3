// ruff on all Python, and mypy on the SDK. The adapters' types need their frameworks, so `clients` checks those.
import { ensureEnvironment, mypy, programIn } from './checks/python-environments.js';
import { attempt, fail } from './setup/run.js';

await ensureEnvironment('sdk').catch(fail);
const ruff = [programIn('sdk', 'ruff'), '--config', 'python/pyproject.toml'];
const commands = [
  [...ruff, 'check'],
  [...ruff, 'format', '--check', '--exclude', '*.md'],
  mypy('sdk', ['--exclude', '/adapters/[a-z]', 'python/sluice']),
];
for (const command of commands) if (!(await attempt(command, { live: true })).passed) process.exitCode = 1;
