import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { root } from './run.js';

const NOT_AN_INPUT = /\.test\.tsx?$|[\\/]db[\\/]generated[\\/]|__pycache__/;

/**
 * @param {string} input a file or folder of the project
 * @returns {string[]}
 */
function filesOf(input) {
  const found = fs.statSync(path.join(root, input), { throwIfNoEntry: false });
  if (!found?.isDirectory()) return found ? [input] : [];
  return fs.readdirSync(path.join(root, input)).flatMap((name) => filesOf(path.join(input, name)));
}

/**
 * Runs `make` unless `output` was already made from these exact inputs.
 * @param {{ output: string, inputs: string[], usesNode?: boolean }} target
 * @param {() => Promise<void>} make
 * @returns {Promise<void>}
 */
export async function whenChanged({ output, inputs, usesNode = true }, make) {
  const hash = createHash('sha256');
  for (const file of [...inputs, ...(usesNode ? ['package-lock.json', 'scripts/setup'] : [])].flatMap(filesOf).sort()) {
    if (!NOT_AN_INPUT.test(file)) hash.update(`${file}\0`).update(fs.readFileSync(path.join(root, file)));
  }
  const digest = hash.digest('hex');
  // It lives inside the output, so deleting the output also forgets that it was made.
  const stamp = path.join(root, output, '.inputs');
  if (fs.existsSync(stamp) && fs.readFileSync(stamp, 'utf8') === digest) return;
  fs.rmSync(stamp, { force: true });
  await make();
  fs.writeFileSync(stamp, digest);
}
