import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';

const DEBIAN_ROOT = '/usr/lib/postgresql';

/** @returns {string | undefined} the folder that holds PostgreSQL's server programs */
export function findPostgresPrograms() {
  const configured = spawnSync('pg_config', ['--bindir'], { encoding: 'utf8' });
  const debian = existsSync(DEBIAN_ROOT) ? readdirSync(DEBIAN_ROOT).sort((a, b) => Number(b) - Number(a)) : [];
  return [
    ...(process.env.PATH ?? '').split(path.delimiter),
    ...(configured.status === 0 ? [configured.stdout.trim()] : []),
    ...debian.map((version) => path.join(DEBIAN_ROOT, version, 'bin')),
  ].find((folder) => existsSync(path.join(folder, 'initdb')) && existsSync(path.join(folder, 'pg_ctl')));
}
