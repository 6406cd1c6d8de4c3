import { createReadStream } from 'node:fs';
import { open } from 'node:fs/promises';
import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import { DecompressionStream, TextDecoderStream } from 'node:stream/web';

const GZIP_MAGIC = 0x1f8b;

async function isGzipped(file: string): Promise<boolean> {
  const handle = await open(file);
  const { buffer } = await handle.read(Buffer.alloc(2)).finally(() => handle.close());
  return buffer.readUInt16BE() === GZIP_MAGIC;
}

/** UTF-8, plain or gzipped. */
export async function linesOf(file: string): Promise<AsyncIterable<string>> {
  const stored = Readable.toWeb(createReadStream(file));
  const bytes = (await isGzipped(file)) ? stored.pipeThrough(new DecompressionStream('gzip')) : stored;
  const input = Readable.fromWeb(bytes.pipeThrough(new TextDecoderStream('utf-8', { fatal: true })));
  return createInterface({ input, crlfDelay: Infinity });
}
