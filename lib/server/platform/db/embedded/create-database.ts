import fs from 'node:fs';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { pipeline } from 'node:stream/promises';
import { createGunzip } from 'node:zlib';
import { syncPath } from '@/lib/server/platform/sync-path';

/** The build puts it beside the bundle. Each line is a folder, or a file with its contents. */
const EMPTY_DATABASE = new URL('./empty-database.jsonl', import.meta.url);

/** A file at a time and in small pieces, since the process would keep the memory that it once took. */
async function unpackInto(folder: string): Promise<void> {
  for await (const line of createInterface(fs.createReadStream(EMPTY_DATABASE))) {
    const { name, gzipped } = JSON.parse(line) as { name: string; gzipped?: string };
    const target = path.join(folder, name);
    fs.mkdirSync(gzipped ? path.dirname(target) : target, { recursive: true, mode: 0o700 });
    if (gzipped) await pipeline([Buffer.from(gzipped, 'base64')], createGunzip(), fs.createWriteStream(target));
  }
}

export async function createIfMissing(folder: string): Promise<void> {
  // A first start that was killed leaves half a database, which holds nothing yet.
  const unfinished = `${folder}.creating`;
  if (fs.existsSync(unfinished)) fs.rmSync(folder, { recursive: true, force: true });
  if (fs.existsSync(folder)) return;
  fs.writeFileSync(unfinished, '');
  await unpackInto(folder);
  for (const name of fs.readdirSync(folder, { recursive: true, encoding: 'utf8' })) syncPath(path.join(folder, name));
  syncPath(folder);
  fs.rmSync(unfinished);
  syncPath(path.dirname(folder));
}
