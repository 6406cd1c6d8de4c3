// Gives provenance what a conversation holds, a little at a time, so that a long one keeps nobody waiting.
import { setImmediate } from 'node:timers/promises';
import type { CallContext } from '@/lib/contracts/decisions';
import { ApiError } from '@/lib/contracts/errors';
import { isPacked, LARGE, type MaybePacked, pack, type Packed, packIfLarge, unpack } from '@/lib/server/platform/threads/packed';
import type { Agent } from './agent';
import { readingTogether } from './read-together';
import { recordMessage, recordUntrusted, reportResult } from './results';

export type RunContext = CallContext & { run_id: string };

/** A message, or content from outside the conversation. */
export type Feed = { content: MaybePacked<string>; mark?: string } & (
  | { role: 'system' | 'user' }
  | { role: 'result'; tool_name: string; call_id?: string; failed?: boolean; truncated?: boolean }
);

export type FeedPage = MaybePacked<Feed[]>;

interface Known {
  /** The decision that let each call through. */
  decisions?: ReadonlyMap<string, string | undefined>;
  /** The marks of the feeds that provenance has read. */
  seen?: ReadonlySet<string | undefined>;
}

/** What one commit takes of small feeds. A large one has a commit to itself. */
const STEP = { feeds: 16, chars: LARGE };
const PAGE_SIZE = 16 * LARGE;
/** Roughly what a feed takes besides its content. */
const FEED_SIZE = 100;

/** In shared memory it goes on to the thread that reads it without a copy. */
function shared(content: Packed<string>): Packed<string> {
  const copy = new Uint8Array(new SharedArrayBuffer(content.length));
  copy.set(content);
  return copy as Packed<string>;
}

/** For the way back from another thread: no page takes long to open, and none copies a very large content. */
export function inPages(feeds: Feed[]): FeedPage[] {
  const pages: FeedPage[] = [];
  let [page, size]: [Feed[], number] = [[], 0];
  const turnPage = (): void => {
    if (page.length > 0) pages.push(pack(page));
    [page, size] = [[], 0];
  };
  for (const each of feeds) {
    const feed = { ...each, content: packIfLarge(each.content) };
    size += FEED_SIZE + feed.content.length;
    if (feed.content.length < PAGE_SIZE) page.push(feed);
    if (size >= PAGE_SIZE) turnPage();
    if (feed.content.length >= PAGE_SIZE) pages.push([{ ...feed, content: shared(feed.content as Packed<string>) }]);
  }
  return page.length > 0 ? [...pages, page] : pages;
}

async function feedOne(agent: Agent, context: RunContext, feed: Feed, { decisions }: Known): Promise<unknown> {
  if (feed.role !== 'result')
    return recordMessage(agent, { run_id: context.run_id, role: feed.role, content: feed.content });
  const { tool_name, call_id, content: output, failed, truncated } = feed;
  const decision_id = call_id === undefined ? undefined : decisions?.get(call_id);
  const error = failed ? 'The tool reported an error.' : undefined;
  try {
    if (decision_id) return await reportResult(agent, { decision_id, output, error, truncated });
  } catch (failure) {
    // The decision may be another key's, or gone; the model reads the result all the same.
    if (!(failure instanceof ApiError) || failure.status >= 429) throw failure;
  }
  return recordUntrusted(agent, { tool_name, output, truncated, ...context });
}

export async function feedAll(agent: Agent, context: RunContext, pages: FeedPage[], known: Known = {}): Promise<void> {
  let [step, chars]: [Feed[], number] = [[], 0];
  let reader = agent;
  const isFull = (): boolean => step.length >= STEP.feeds || chars >= STEP.chars;
  function takeStep(): Promise<unknown> {
    if (isFull() && reader === agent) reader = { ...agent, readTogether: readingTogether(agent) };
    const fed = step.map((feed) => feedOne(reader, context, feed, known));
    [step, chars] = [[], 0];
    return Promise.all(fed);
  }

  for (const page of pages) {
    if (page !== pages[0]) await setImmediate();
    for (const feed of unpack(page)) {
      if (known.seen?.has(feed.mark)) continue;
      if (isPacked(feed.content)) {
        await takeStep();
        await feedOne(agent, context, feed, known);
      } else {
        step.push(feed);
        chars += feed.content.length;
        if (isFull()) await takeStep();
      }
    }
  }
  await takeStep();
}
