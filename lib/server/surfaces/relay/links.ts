import type { CallContext } from '@/lib/contracts/decisions';
import { carryoverKey, type KeyOwner } from '@/lib/server/decision/carryovers/carryovers';
import type { HistoryItem } from './protocols/protocol';

/** Providers' own ids are random and at least this long; `call_0` is not. */
export const UNIQUE_ID_LENGTH = 20;

export const saidIn = (items: HistoryItem[]): string =>
  items.map((item) => (item.role === 'assistant' ? item.text : '')).join('');

/** Clients trim a reply, and join its blocks in their own ways. */
export const wordsOf = (items: HistoryItem[]): string => saidIn(items).replace(/\s+/g, '');

/** The keys under which a reply is filed, and by which a later request is recognised as its continuation. */
export class Links {
  private readonly caller: string;

  constructor(
    private readonly owner: KeyOwner,
    private readonly claimed: CallContext,
  ) {
    const { run_id, conversation_id, user_id, tenant_id } = claimed;
    this.caller = [run_id, conversation_id, user_id, tenant_id].join('\n');
  }

  /** For a run that the caller names: where its last request is filed, in case no reply is recognised. */
  toRun(): string[] {
    const { run_id } = this.claimed;
    return run_id ? [carryoverKey(this.owner, 'run', run_id)] : [];
  }

  /** For an id that the provider made, which holds even if the caller has begun another run. */
  toId(id: string): string {
    return carryoverKey(this.owner, 'id', id);
  }

  /** Finds a conversation whose replies are not recognised, as when each of its turns names another run. */
  toOpening(firstWords: string): string {
    return carryoverKey(this.owner, 'opening', firstWords);
  }

  /** `lead` is the marks of the inputs that lead up to the item. */
  toItem(item: HistoryItem, lead: string): string[] {
    const inContext = (words: string): string => carryoverKey(this.owner, 'turn', this.caller, lead, words);
    if (item.role === 'call')
      return [item.callId.length >= UNIQUE_ID_LENGTH ? this.toId(item.callId) : inContext(item.callId)];
    // A client may send a stored call by reference, and then only its result names it.
    if (item.role === 'result' && item.callId && item.callId.length >= UNIQUE_ID_LENGTH)
      return [this.toId(item.callId)];
    if (item.role !== 'assistant') return [];
    const words = wordsOf([item]);
    return [...(item.itemId ? [this.toId(item.itemId)] : []), ...(words ? [inContext(words)] : [])];
  }
}
