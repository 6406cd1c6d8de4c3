import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { ROOT } from '../session';
import { PEERS_FOLDER } from './install';

/** The last release that read results on the serving thread, and saved a run's memory whole. */
export const BASELINE_COMMIT = '326a1df';

/** Builds that commit's server from this repository's history, the first time. Gives its folder. */
export function installBaseline(): string {
  const folder = path.join(PEERS_FOLDER, BASELINE_COMMIT);
  if (fs.existsSync(path.join(folder, 'dist', 'server', 'sluice.js'))) return folder;
  fs.mkdirSync(folder, { recursive: true });
  const archive = execFileSync('git', ['archive', BASELINE_COMMIT], { cwd: ROOT, maxBuffer: Infinity });
  execFileSync('tar', ['-xf', '-'], { cwd: folder, input: archive });
  const build = "await (await import('./scripts/setup/build.js')).ensureBuilt(['server'])";
  execFileSync(process.execPath, ['--input-type=module', '--eval', build], { cwd: folder, stdio: ['ignore', 2, 2] });
  return folder;
}
