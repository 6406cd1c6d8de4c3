import path from 'node:path';
import { lockFolder } from '../../lib/server/platform/folder-lock.js';
import { root, run, step } from '../setup/run.js';
import { whenChanged } from '../setup/stamps.js';

/** pip reads the user's own settings, such as their index. uv takes far less time, which the large ones need. */
const INSTALLED_WITH_PIP = ['sdk', 'uv'];

/**
 * @param {string} name
 * @param {string} program
 * @returns {string} its path in that environment
 */
export const programIn = (name, program) => path.join(root, '.cache', 'python', name, 'bin', program);

/** @type {(name: string, folder: string, pins: string) => Promise<void>} */
async function install(name, folder, pins) {
  const python = programIn(name, 'python');
  if (INSTALLED_WITH_PIP.includes(name)) {
    await run(['python3', '-m', 'venv', '--clear', folder]);
    return run([python, '-m', 'pip', 'install', '--no-compile', '--no-deps', '--requirement', pins]);
  }
  await ensureEnvironment('uv');
  await run(['python3', '-m', 'venv', '--clear', '--without-pip', folder]);
  await run([programIn('uv', 'uv'), 'pip', 'sync', '--system-certs', '--python', python, pins]);
}

/**
 * Makes the virtual environment of python/requirements/NAME.txt, unless it is up to date. Callers take turns.
 * @param {string} name
 * @returns {Promise<string>} its Python
 */
export async function ensureEnvironment(name) {
  const [output, pins] = [`.cache/python/${name}`, `python/requirements/${name}.txt`];
  const lock = await lockFolder(path.join(root, `${output}-lock`), { waitMs: Infinity });
  try {
    await whenChanged({ output, inputs: [pins], usesNode: false }, () =>
      step(`Installing ${pins}`, () => install(name, output, pins)),
    );
  } finally {
    if ('release' in lock) lock.release();
  }
  return programIn(name, 'python');
}

/**
 * @param {string} name the environment that has what these files import
 * @param {string[]} files
 * @returns {string[]}
 */
export function mypy(name, files) {
  const settings = ['--config-file', 'python/pyproject.toml', '--cache-dir', `.cache/python/${name}/mypy-cache`];
  return [programIn(name, 'mypy'), ...settings, ...files];
}
