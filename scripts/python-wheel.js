// The Python SDK as a wheel, which is a zip file. Writing it here spares the build any need of Python.
import { hash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { parse } from '@decimalturn/toml-patch';
import { zipSync } from 'fflate';
import { root } from './setup/run.js';

const TAG = 'py3-none-any';

/** @param {...string} names */
const read = (...names) => fs.readFileSync(path.join(root, ...names));

/** @param {string[]} lines */
const textOf = (lines) => Buffer.from(`${lines.join('\n')}\n`);

/**
 * @param {string} folder
 * @returns {void}
 */
export function packWheel(folder) {
  const { version, license } = JSON.parse(read('package.json').toString());
  const { project } = parse(read('python', 'pyproject.toml').toString());
  // A hyphen, as in 1.0.0-rc.1, would split the file's name in the wrong place.
  const release = `${project.name.replaceAll('-', '_')}-${version.replaceAll('-', '.')}`;
  const info = `${release}.dist-info`;
  const sources = fs
    .readdirSync(path.join(root, 'python', 'sluice'), { recursive: true, encoding: 'utf8' })
    .filter((name) => /\.(py|typed)$/.test(name))
    .sort();

  /** @type {Record<string, Buffer>} */
  const files = {
    ...Object.fromEntries(
      sources.map((name) => [`sluice/${name.replaceAll(path.sep, '/')}`, read('python', 'sluice', name)]),
    ),
    [`${info}/licenses/LICENSE`]: read('LICENSE'),
    [`${info}/METADATA`]: textOf([
      'Metadata-Version: 2.4',
      `Name: ${project.name}`,
      `Version: ${version}`,
      `Summary: ${project.description}`,
      `License-Expression: ${license}`,
      'License-File: LICENSE',
      `Requires-Python: ${project['requires-python']}`,
      ...project.dependencies.map((/** @type {string} */ each) => `Requires-Dist: ${each}`),
    ]),
    [`${info}/WHEEL`]: textOf(['Wheel-Version: 1.0', 'Generator: sluice', 'Root-Is-Purelib: true', `Tag: ${TAG}`]),
  };
  files[`${info}/RECORD`] = textOf([
    ...Object.entries(files).map(
      ([name, data]) => `${name},sha256=${hash('sha256', data, 'base64url')},${data.length}`,
    ),
    `${info}/RECORD,,`,
  ]);

  fs.rmSync(folder, { recursive: true, force: true });
  fs.mkdirSync(folder, { recursive: true });
  // With one fixed time, every replica's build has the same bytes.
  fs.writeFileSync(path.join(folder, `${release}-${TAG}.whl`), zipSync(files, { mtime: '1980-01-02T00:00' }));
}
