import { execFile } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { onTestFinished } from 'vitest';
import { programIn } from '../../scripts/checks/python-environments.js';

const NO_TELEMETRY = {
  OPENAI_AGENTS_DISABLE_TRACING: '1',
  CREWAI_DISABLE_TELEMETRY: 'true',
  CREWAI_TRACING_ENABLED: 'false',
  OTEL_SDK_DISABLED: 'true',
};

/** Runs a command in one of the Python environments, with a throw-away home. */
export async function shell(environment: string, command: string, env = {}) {
  const HOME = fs.mkdtempSync(path.join(os.tmpdir(), 'sluice-framework-'));
  onTestFinished(() => fs.rmSync(HOME, { recursive: true, force: true }));
  const PATH = `${programIn(environment, '')}:/usr/bin:/bin`;
  const running = promisify(execFile)('sh', ['-ec', command], {
    cwd: HOME,
    env: { PATH, HOME, ...NO_TELEMETRY, ...env },
  });
  onTestFinished(() => void running.child.kill());
  running.child.stdin?.end();
  return (await running).stdout;
}
