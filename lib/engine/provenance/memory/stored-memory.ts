// A memory is stored as its additions in order: full pages, each written once, and a small head that holds the rest.
import { type FirstMemory, readFirstMemory } from './first-format';
import { append, clearancesOf, emptyMemory } from './memory';
import { packPrints, unpackPrints } from './packing';
import type { Addition, RunMemory } from './types';

interface Head extends Pick<RunMemory, 'pages' | 'checksum' | 'overflowed' | 'doubted' | 'has_first_format'> {
  format: 2;
  chosen: Record<string, number[]>;
  /** In base64. */
  unpaged: string;
}

export type MemoryHead = Head | FirstMemory;

export interface StoredMemory {
  head: MemoryHead;
  /** Those that are not stored yet. */
  pages: { number: number; data: Buffer }[];
  /** To be called once they are. */
  onStored(): void;
}

/** A page ends with the addition that fills it, so every replica cuts the same pages whenever it saves. */
const PAGE_PRINTS = 400;
/** What says where an addition belongs is as long as this many prints. */
const LABEL_PRINTS = 16;

/** Each is a line of JSON, then its prints. */
function pack(additions: Addition[]): Buffer {
  return Buffer.concat(
    additions.flatMap(({ prints, ...label }) => [Buffer.from(`${JSON.stringify(label)}\n`), packPrints(prints)]),
  );
}

/** FNV-1a, carried on from page to page. */
function checksumAfter(before: number, bytes: Uint8Array): number {
  let sum = before;
  for (let at = 0; at < bytes.length; at++) sum = Math.imul(sum ^ (bytes[at] as number), 0x01000193);
  return sum;
}

function appendAll(memory: RunMemory, bytes: Buffer): void {
  for (let start = 0; start < bytes.length;) {
    const lineEnd = bytes.indexOf('\n', start);
    const label = JSON.parse(bytes.toString('utf8', start, lineEnd)) as Addition;
    const { prints, end } = unpackPrints(bytes, lineEnd + 1);
    append(memory, { ...label, prints });
    start = end;
  }
}

export function storeMemory(memory: RunMemory): StoredMemory {
  const { unpaged, vouchers, overflowed, doubted, has_first_format } = memory;
  const pages: StoredMemory['pages'] = [];
  let [paged, filled] = [0, 0];
  for (const [at, { prints }] of unpaged.entries()) {
    filled += LABEL_PRINTS + prints.length;
    if (filled < PAGE_PRINTS) continue;
    pages.push({ number: memory.pages + pages.length, data: pack(unpaged.slice(paged, at + 1)) });
    [paged, filled] = [at + 1, 0];
  }
  const head: Head = {
    format: 2,
    pages: memory.pages + pages.length,
    checksum: pages.reduce((sum, { data }) => checksumAfter(sum, data), memory.checksum),
    unpaged: pack(unpaged.slice(paged)).toString('base64'),
    chosen: Object.fromEntries(Object.entries(vouchers).map(([keyId, { chosen }]) => [keyId, chosen])),
    overflowed,
    doubted,
    has_first_format,
  };
  const onStored = (): void => {
    memory.pages = head.pages;
    memory.checksum = head.checksum;
    unpaged.splice(0, paged);
  };
  return { head, pages, onStored };
}

export const countPages = (head: MemoryHead): number => ('format' in head ? head.pages : 0);

/** `found` are its pages, joined in order. If any is gone or is not its own, the run has read more than it remembers. */
export function openMemory(head: MemoryHead, found?: { count: number; data: Buffer }): RunMemory {
  if (!('format' in head)) return readFirstMemory(head);
  const { pages, checksum, doubted, has_first_format } = head;
  const isWhole = found ? found.count === pages && checksumAfter(0, found.data) === checksum : pages === 0;
  const overflowed = head.overflowed || !isWhole;
  const memory: RunMemory = { ...emptyMemory(), pages, checksum, overflowed, doubted, has_first_format };
  for (const [keyId, chosen] of Object.entries(head.chosen)) clearancesOf(memory, keyId).chosen = chosen;
  if (found) appendAll(memory, found.data);
  memory.unpaged = [];
  appendAll(memory, Buffer.from(head.unpaged, 'base64'));
  return memory;
}
