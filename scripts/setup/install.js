import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { npm, root, run, step } from './run.js';

/**
 * @param {string} file
 * @returns {Record<string, { version?: string, optional?: boolean, devOptional?: boolean }>}
 */
function packagesIn(file) {
  const lock = path.join(root, file);
  return existsSync(lock) ? JSON.parse(readFileSync(lock, 'utf8')).packages : {};
}

/** npm writes its own record last, so an interrupted install does not pass for a finished one. */
function isInstalled() {
  const installed = packagesIn('node_modules/.package-lock.json');
  return Object.entries(packagesIn('package-lock.json')).every(
    ([name, wanted]) => name === '' || wanted.optional || installed[name]?.version === wanted.version,
  );
}

/** @returns {Promise<void>} */
export async function ensureInstalled() {
  if (isInstalled()) return;
  // No dependency needs its install script, and Prisma's would download from outside the registry.
  const command = npm('ci', '--ignore-scripts', '--include=dev', '--prefer-offline', '--no-audit', '--no-fund');
  await step('Installing dependencies', () => run(command));
}
