import { findBrowser, findOnPath, findPostgresPrograms } from './programs.js';
import { run, step } from './run.js';

const PREREQUISITES = {
  postgres: {
    find: findPostgresPrograms,
    debian: 'postgresql',
    missing: 'PostgreSQL 15 or later: initdb and pg_ctl on the PATH (macOS: brew install postgresql@17)',
  },
  browser: {
    find: findBrowser,
    debian: 'chromium',
    missing: 'Chromium or Chrome: on the PATH, or named by CHROMIUM_PATH',
  },
};

/** @typedef {keyof typeof PREREQUISITES} Prerequisite */

/**
 * Installs missing programs where that needs no password, and otherwise stops, naming them.
 * @param {Prerequisite[]} names
 * @returns {Promise<void>}
 */
export async function ensurePrerequisites(names) {
  const findMissing = () => [...new Set(names)].map((name) => PREREQUISITES[name]).filter(({ find }) => !find());
  const packages = findMissing().map(({ debian }) => debian);
  if (packages.length === 0) return;
  if (process.getuid?.() === 0 && findOnPath('apt-get')) {
    await step(`Installing ${packages.join(' and ')}`, async () => {
      const env = { DEBIAN_FRONTEND: 'noninteractive' };
      await run(['apt-get', 'update'], { env });
      await run(['apt-get', 'install', '--yes', '--no-install-recommends', ...packages], { env });
    });
  }
  const missing = findMissing().map((prerequisite) => `  - ${prerequisite.missing}`);
  if (missing.length === 0) return;
  throw new Error(
    `The tests need programs that were not found:\n${missing.join('\n')}\n` +
      `On Debian: sudo apt-get install ${packages.join(' ')}`,
  );
}
