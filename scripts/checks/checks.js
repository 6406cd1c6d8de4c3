import { tool } from '../setup/run.js';
import { PROGRAM_NAMES } from './programs.js';

/**
 * @typedef {object} Check
 * @property {string[]} command
 * @property {import('./programs.js').ProgramName[]} [programs] those that its tests may call
 * @property {string} [needs] a check that is run first, and must pass
 * @property {string} [follows] a check that must have ended first, if it runs at all
 * @property {true} [optional] it runs only when it is named
 */

const SOURCE_FOLDERS = ['app', 'components', 'lib', 'scripts', 'bench'];
export const QUICK = ['lint', 'types', 'imports', 'unused', 'unit'];

const programs = PROGRAM_NAMES.filter((name) => name !== 'browser');

/** @param {string} project */
const vitest = (project) => tool('vitest/vitest.mjs', 'run', '--project', project);

/**
 * In the order in which they start: the longest first, so that none is left running alone at the end.
 * @type {Record<string, Check>}
 */
export const CHECKS = {
  endurance: { command: vitest('endurance'), programs: ['postgres'] },
  system: { command: vitest('system'), programs },
  build: { command: [process.execPath, 'scripts/build.js'] },
  browser: { command: tool('@playwright/test/cli.js', 'test'), programs: ['browser', 'postgres'], needs: 'build' },
  postgres: { command: vitest('postgres'), programs },
  embedded: { command: vitest('embedded'), programs },
  package: { command: vitest('package'), needs: 'build' },
  // The build rewrites the route types that this reads.
  types: { command: tool('typescript/bin/tsc'), follows: 'build' },
  lint: { command: tool('eslint/bin/eslint.js', '--max-warnings', '0') },
  python: { command: [process.execPath, 'scripts/check-python.js'], programs: ['python'] },
  unit: { command: vitest('unit') },
  imports: { command: tool('dependency-cruiser/bin/dependency-cruise.mjs', ...SOURCE_FOLDERS) },
  unused: { command: tool('knip/bin/knip.js') },
  clients: { command: [process.execPath, 'scripts/check-clients.js'], programs: ['bwrap', 'python'], optional: true },
  llama: { command: vitest('llama'), programs: ['postgres'], optional: true },
};
