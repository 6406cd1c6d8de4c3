import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { findOnPath } from '@/scripts/checks/find-programs.js';
import { ROOT } from '../session';

export const PEERS_FOLDER = path.join(ROOT, '.cache', 'bench');

/** Peers are no dependencies of Sluice, so they are fetched when a benchmark first needs them. */
export function installPackage(name: string, version: string, ...beside: string[]): string {
  const prefix = path.join(PEERS_FOLDER, path.basename(name));
  const folder = path.join(prefix, 'node_modules', name);
  const flags = ['--prefix', prefix, '--ignore-scripts', '--legacy-peer-deps', '--no-audit', '--no-fund'];
  if (!fs.existsSync(folder))
    execFileSync('npm', ['install', ...flags, `${name}@${version}`, ...beside], { stdio: ['ignore', 2, 2] });
  return folder;
}

export function installOpa(): string {
  const prefix = path.join(PEERS_FOLDER, 'opa');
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
