import { spawnSync } from 'node:child_process';
import { run, step, tool } from '../setup/run.js';
import { findBrowser, findOnPath, findPostgresPrograms, findPython } from './find-programs.js';

/**
 * @typedef {object} Program
 * @property {string} title
 * @property {string} debian its package
 * @property {string} covers what cannot be tested without it
 * @property {() => string | undefined} find
 * @property {string[]} [trial] arguments with which it must succeed, since being installed is not always enough
 */

/**
 * Every program that a test calls, beyond Node, npm and `sh`.
 * @satisfies {Record<string, Program>}
 */
const PROGRAMS = {
  postgres: {
    title: 'PostgreSQL 15 or later',
    debian: 'postgresql',
    covers: 'replicas, outages and whatever else the embedded database cannot stand in for',
    find: findPostgresPrograms,
  },
  browser: {
    title: 'Chromium or Chrome',
    debian: 'chromium-headless-shell',
    covers: 'the console',
    find: findBrowser,
    trial: ['--version'],
  },
  bwrap: {
    title: 'bubblewrap',
    debian: 'bubblewrap',
    covers: 'the sandbox for local MCP servers',
    find: () => findOnPath('bwrap'),
    // Many containers and some kernels forbid the user namespaces that it needs.
    trial: ['--unshare-all', '--ro-bind', '/', '/', '--dev', '/dev', process.execPath, '--version'],
  },
  prlimit: {
    title: 'prlimit',
    debian: 'util-linux',
    covers: 'a full disk under the embedded database',
    find: () => findOnPath('prlimit'),
  },
  python: {
    title: 'Python 3.10 or later with venv',
    debian: 'python3-venv',
    covers: 'the Python SDK',
    find: findPython,
  },
  openssl: {
    title: 'OpenSSL',
    debian: 'openssl',
    covers: 'TLS, proxies and private certificate authorities',
    find: () => findOnPath('openssl'),
  },
  curl: { title: 'curl', debian: 'curl', covers: "the manual's shell examples", find: () => findOnPath('curl') },
};

/** @typedef {keyof typeof PROGRAMS} ProgramName */

export const PROGRAM_NAMES = /** @type {ProgramName[]} */ (Object.keys(PROGRAMS));

/** Under CI a missing program is a failure, so that nothing goes untested unnoticed. */
export const mayBeSkipped = !process.env.CI || ['false', '0'].includes(process.env.CI);

/**
 * @param {ProgramName} name
 * @returns {string | undefined} why it cannot be used and how to get it, or nothing if it works
 */
export function problemWith(name) {
  const { title, debian, find, trial } = /** @type {Program} */ (PROGRAMS[name]);
  const file = find();
  if (!file) return `${title} is not installed (on Debian: sudo apt-get install ${debian})`;
  const tried = trial && spawnSync(file, trial, { encoding: 'utf8' });
  if (!tried || tried.status === 0) return undefined;
  const cause = tried.error?.message ?? tried.stderr.trim().split('\n')[0];
  return `${title} does not work on this machine (${file} says: ${cause})`;
}

/**
 * @param {ProgramName[]} names
 * @returns {{ name: ProgramName, problem: string, covers: string }[]}
 */
export function missingPrograms(names) {
  return names.flatMap((name) => {
    const problem = problemWith(name);
    return problem ? [{ name, problem, covers: PROGRAMS[name].covers }] : [];
  });
}

/** @param {unknown} error */
const carryOn = (error) => console.error(`  That did not work:\n${/** @type {Error} */ (error).message}`);

/**
 * Installs the missing programs where that needs no password.
 * @param {ProgramName[]} names
 * @returns {Promise<void>}
 */
export async function installPrograms(names) {
  const packages = names.flatMap((name) => (PROGRAMS[name].find() ? [] : [PROGRAMS[name].debian]));
  if (packages.length === 0 || process.getuid?.() !== 0 || !findOnPath('apt-get')) return;
  await step(`Installing ${packages.join(', ')}`, async () => {
    const env = { DEBIAN_FRONTEND: 'noninteractive' };
    await run(['apt-get', 'update'], { env });
    await run(['apt-get', 'install', '--yes', '--no-install-recommends', ...packages], { env });
  }).catch(carryOn);
}

/**
 * The way to a browser without root. It needs the project's dependencies.
 * @returns {Promise<void>}
 */
export async function downloadBrowser() {
  if (findBrowser() || process.env.CHROMIUM_PATH) return;
  const install = tool('@playwright/test/cli.js', 'install', '--no-shell', 'chromium');
  await step("Downloading Playwright's Chromium", () => run(install)).catch(({ message }) =>
    // The rest is the stack of each of its attempts.
    carryOn(new Error(/^Error: .*/m.exec(message)?.[0] ?? message)),
  );
}
