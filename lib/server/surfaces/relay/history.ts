import { writeJson } from '@/lib/server/platform/exact-json';
import type { Keyring } from '@/lib/server/platform/secrets/keyring';
import type { Links } from './links';
import type { HistoryItem } from './protocols/protocol';

const MARK_LENGTH = 8;
const MARK = new RegExp(`.{${MARK_LENGTH}}`, 'g');
/** How many of the newest replies are looked up; the last ones may have come from elsewhere. */
const LINKS_TRIED = 6;
/** How many items before a reply tell it from the same words in another conversation. */
const LEAD_ITEMS = 4;

export type Input = Extract<HistoryItem, { role: 'system' | 'user' | 'result' }>;

const isInput = (item: HistoryItem): item is Input => item.role !== 'assistant' && item.role !== 'call';

/** System prompts often carry the time, and hosted results are part of a reply. */
const isLeading = (item: HistoryItem): boolean => item.role === 'user' || (item.role === 'result' && !!item.callId);

/** Short and keyed. By it provenance reads an input once, however often it is sent. */
export function markOf(keyring: Keyring, item: Input): string {
  const content =
    item.role === 'result' ? `${item.callId}\0${writeJson(item.output)}${item.unread ? '?' : ''}` : item.text;
  return keyring.digest('turn', `${item.role}\0${content}`).slice(0, MARK_LENGTH);
}

/** Of the items that are frozen, which the requests of a conversation share. */
const knownMarks = new WeakMap<Input, string>();

function knownMarkOf(keyring: Keyring, item: Input): string {
  if (!Object.isFrozen(item)) return markOf(keyring, item);
  let mark = knownMarks.get(item);
  if (!mark) knownMarks.set(item, (mark = markOf(keyring, item)));
  return mark;
}

/** The items of a request, and the mark of each input among them. */
export class History {
  /** By position, and empty for a part of a reply. */
  private readonly marks: string[];
  /** The positions of the inputs that can lead up to a reply. */
  private readonly leading: number[] = [];

  constructor(
    keyring: Keyring,
    readonly items: HistoryItem[],
  ) {
    this.marks = items.map((item) => (isInput(item) ? knownMarkOf(keyring, item) : ''));
    items.forEach((item, at) => isLeading(item) && this.leading.push(at));
  }

  /** Where the inputs begin that follow the last reply; 0 if there is none. */
  get newsAt(): number {
    return this.marks.lastIndexOf('') + 1;
  }

  /** The marks of the inputs before a position. */
  seen(end = this.items.length): string {
    return this.marks.slice(0, end).join('');
  }

  /** The inputs that are not among the marks. */
  unseen(seen: string): Input[] {
    const known = new Set(seen.match(MARK));
    return this.items.filter((item, at): item is Input => isInput(item) && !known.has(this.marks[at] as string));
  }

  /** The marks that lead up to what follows that many leading inputs. */
  lead(count = this.leading.length): string {
    const positions = this.leading.slice(Math.max(0, count - LEAD_ITEMS), count);
    return positions.map((at) => this.marks[at]).join('');
  }

  /** The links of the replies that it holds, newest first. */
  earlierLinks(links: Links): string[] {
    const found = new Set<string>();
    let before = this.leading.length;
    for (let position = this.items.length - 1; position >= 0 && found.size < LINKS_TRIED; position--) {
      const item = this.items[position] as HistoryItem;
      if (isLeading(item)) before--;
      // A reply is filed under its last call, so that any number of calls takes one look-up.
      if (item.role === 'call' && this.items[position + 1]?.role === 'call') continue;
      for (const link of links.toItem(item, this.lead(before))) found.add(link);
    }
    return [...found];
  }
}
