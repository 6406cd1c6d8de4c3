import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { findOnPath } from '@/scripts/setup/programs.js';
import { ROOT } from '../session';

const FOLDER = path.join(ROOT, '.cache', 'bench');

/** Peers are no dependencies of Sluice, so they are fetched when a benchmark first needs them. */
export function installPackage(name: string, version: string): string {
  const folder = path.join(FOLDER, 'node_modules', name);
  if (!fs.existsSync(folder))
    execFileSync(
      'npm',
      ['install', '--prefix', FOLDER, '--ignore-scripts', '--no-audit', '--no-fund', `${name}@${version}`],
      { stdio: ['ignore', 2, 2] },
    );
  return folder;
}

export function installOpa(): string {
  const prefix = path.join(FOLDER, 'opa');
  const installed = path.join(prefix, 'bin', 'opa');
  const found = findOnPath('opa') ?? (fs.existsSync(installed) ? installed : undefined);
  if (found) return found;
  if (!findOnPath('micromamba'))
    throw new Error('This benchmark needs opa on the PATH, or micromamba to install it from conda-forge.');
  execFileSync('micromamba', ['create', '-y', '-q', '-p', prefix, '-c', 'conda-forge', 'opa'], {
    stdio: ['ignore', 2, 2],
  });
  return installed;
}
