// Writes the files of a new embedded database into one, which a first start unpacks. Running initdb there would take
// seconds, and several times the memory of the database itself.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { PGlite } from '@electric-sql/pglite';

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'sluice-empty-'));
await (await PGlite.create(folder)).close();
const entries = fs.readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((name) => {
  const file = path.join(folder, name);
  const gzipped = fs.statSync(file).isFile() ? gzipSync(fs.readFileSync(file)).toString('base64') : undefined;
  return JSON.stringify({ name: name.replaceAll(path.sep, '/'), gzipped });
});
fs.rmSync(folder, { recursive: true });
fs.writeFileSync(/** @type {string} */ (process.argv[2]), entries.join('\n'));
