import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { root } from '../setup/run.js';

const DEBIAN_ROOT = '/usr/lib/postgresql';
/** The headless shell comes first: it is the same engine without the browser's own windows, which cost CPU time. */
const BROWSER_NAMES = [
  'chromium-headless-shell',
  'chromium',
  'chromium-browser',
  'google-chrome',
  'google-chrome-stable',
];
const BROWSER_APPS = [
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  '/Applications/Chromium.app/Contents/MacOS/Chromium',
];

const searchPath = () => (process.env.PATH ?? '').split(path.delimiter);

/**
 * @param {string} name
 * @returns {string | undefined}
 */
export function findOnPath(name) {
  return searchPath()
    .map((folder) => path.join(folder, name))
    .find(existsSync);
}

/** @returns {string | undefined} the folder that holds PostgreSQL's server programs */
export function findPostgresPrograms() {
  const configured = spawnSync('pg_config', ['--bindir'], { encoding: 'utf8' });
  const debian = existsSync(DEBIAN_ROOT) ? readdirSync(DEBIAN_ROOT).sort((a, b) => Number(b) - Number(a)) : [];
  return [
    ...searchPath(),
    ...(configured.status === 0 ? [configured.stdout.trim()] : []),
    ...debian.map((version) => path.join(DEBIAN_ROOT, version, 'bin')),
  ].find((folder) => existsSync(path.join(folder, 'initdb')) && existsSync(path.join(folder, 'pg_ctl')));
}

/** @returns {string | undefined} a Python that can make virtual environments, which Debian's cannot by itself */
export function findPython() {
  const python = findOnPath('python3');
  const trial = python && spawnSync(python, ['-c', 'import ensurepip, sys; sys.exit(sys.version_info < (3, 10))']);
  return trial && trial.status === 0 ? python : undefined;
}

/** @returns {string | undefined} the running PostgreSQL server that the developer has set aside for tests */
export function givenCluster() {
  const file = path.join(root, '.env.test');
  if (existsSync(file)) process.loadEnvFile(file);
  return process.env.TEST_DATABASE_URL || undefined;
}

/** @returns {boolean} whether tests can have a PostgreSQL database */
export function hasPostgres() {
  return Boolean(givenCluster() ?? findPostgresPrograms());
}

/** @returns {string | undefined} where Playwright keeps its own Chromium, once Playwright is installed */
function playwrightBrowser() {
  try {
    return createRequire(import.meta.url)('@playwright/test').chromium.executablePath();
  } catch {
    return undefined;
  }
}

/** @returns {string | undefined} the Chromium or Chrome that browser tests drive */
export function findBrowser() {
  const chosen = process.env.CHROMIUM_PATH;
  /** @param {(string | undefined)[]} files */
  const firstOf = (files) => files.find((file) => file !== undefined && existsSync(file));
  if (chosen) return firstOf([chosen]);
  return firstOf([...BROWSER_NAMES.map(findOnPath), ...BROWSER_APPS]) ?? firstOf([playwrightBrowser()]);
}
