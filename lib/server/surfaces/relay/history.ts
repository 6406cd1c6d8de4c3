import type { CallContext } from '@/lib/contracts/decisions';
import { carryoverKey } from '@/lib/server/decision/carryovers/carryovers';
import type { Agent } from '@/lib/server/decision/gateway/agent';
import { writeJson } from '@/lib/server/platform/exact-json';
import type { ToolResult, HistoryItem } from './protocols/protocol';

const MARK_LENGTH = 8;
/** How many of the newest replies are looked up; the last ones may have come from elsewhere. */
const LINKS_TRIED = 6;
/** How many items before a reply tell it from the same words in another conversation. */
const LEAD_ITEMS = 4;
/** Providers' own ids are random and at least this long; `call_0` is not. */
export const UNIQUE_ID_LENGTH = 20;

export type Input = Extract<HistoryItem, { role: 'system' | 'user' | 'result' }>;

const isInput = (item: HistoryItem): item is Input => item.role !== 'assistant' && item.role !== 'call';

export const saidIn = (items: HistoryItem[]): string =>
  items.map((item) => (item.role === 'assistant' ? item.text : '')).join('');

/** Clients trim a reply, and join its blocks in their own ways. */
export const wordsOf = (items: HistoryItem[]): string => saidIn(items).replace(/\s+/g, '');

/**
 * The items of a request, and the links by which they are recognised as the continuation of an earlier reply.
 * Each input has a short keyed mark, so that provenance reads it once however often it is sent.
 */
export class History {
  private readonly marks = new Map<HistoryItem, string>();
  /** The marks of the inputs that lead up to each position. */
  private readonly leads: string[] = [];
  private readonly owner: string;
  /** For a run that the caller names: where its last request is filed, in case no reply is recognised. */
  readonly runLinks: string[];

  constructor(
    private readonly agent: Agent,
    readonly items: HistoryItem[],
    { run_id, conversation_id, user_id, tenant_id }: CallContext,
  ) {
    this.owner = [run_id, conversation_id, user_id, tenant_id].join('\n');
    this.runLinks = run_id ? [carryoverKey(agent, 'run', run_id)] : [];
    let lead = '';
    for (const item of items) {
      this.leads.push(lead);
      if (!isInput(item)) continue;
      const mark = this.markOf(item);
      this.marks.set(item, mark);
      // System prompts often carry the time, and hosted results are part of a reply.
      const leading = item.role === 'user' || (item.role === 'result' && item.callId);
      if (leading) lead = (lead + mark).slice(-LEAD_ITEMS * MARK_LENGTH);
    }
    this.leads.push(lead);
  }

  /** The links of the replies that this request holds, newest first. */
  earlierLinks(): string[] {
    const links = new Set<string>();
    for (let position = this.items.length - 1; position >= 0 && links.size < LINKS_TRIED; position--) {
      const item = this.items[position] as HistoryItem;
      // A reply is filed under its last call, so that any number of calls takes one look-up.
      if (item.role === 'call' && this.items[position + 1]?.role === 'call') continue;
      for (const link of this.linksOf(item, position)) links.add(link);
    }
    return [...links];
  }

  /** The links under which the reply to this request will be recognised. */
  nextLinks(reply: HistoryItem[]): string[] {
    return reply.flatMap((item) => this.linksOf(item, this.items.length));
  }

  /** The link for an id that the provider made, which holds even if the caller has begun another run. */
  linkToId(id: string): string {
    return carryoverKey(this.agent, 'id', id);
  }

  /** The inputs that are not among the marks. */
  unseen(seen: string): Input[] {
    const known = new Set(seen.match(new RegExp(`.{${MARK_LENGTH}}`, 'g')));
    return this.items.filter(isInput).filter((item) => !known.has(this.marks.get(item) ?? ''));
  }

  /** The marks of this request's inputs, and of any that its reply added. */
  seen(added: ToolResult[] = []): string {
    return [...this.marks.values(), ...added.map((result) => this.markOf(result))].join('');
  }

  private markOf(item: Input): string {
    const content =
      item.role === 'result' ? `${item.callId}\0${writeJson(item.output)}${item.unread ? '?' : ''}` : item.text;
    return this.agent.runtime.keyring.digest('turn', `${item.role}\0${content}`).slice(0, MARK_LENGTH);
  }

  private linksOf(item: HistoryItem, position: number): string[] {
    const inContext = (words: string): string =>
      carryoverKey(this.agent, 'turn', this.owner, this.leads[position] ?? '', words);
    if (item.role === 'call') {
      return [item.callId.length >= UNIQUE_ID_LENGTH ? this.linkToId(item.callId) : inContext(item.callId)];
    }
    // A client may send a stored call by reference, and then only its result names it.
    if (item.role === 'result' && item.callId && item.callId.length >= UNIQUE_ID_LENGTH)
      return [this.linkToId(item.callId)];
    if (item.role !== 'assistant') return [];
    const words = wordsOf([item]);
    return [...(item.itemId ? [this.linkToId(item.itemId)] : []), ...(words ? [inContext(words)] : [])];
  }
}
