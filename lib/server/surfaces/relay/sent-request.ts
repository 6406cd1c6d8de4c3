import type { Agent } from '@/lib/server/decision/gateway/agent';
import { aside } from '@/lib/server/decision/work';
import { LARGE_REQUEST_BYTES, readWhole } from './body/whole';
import type { Edits } from './edit-request';
import type { Outline } from './outline';
import { ParsedRequest, type Sending } from './parsed-request';
import type { ConversationRoute } from './protocols/dialect';
import { unlessRefused } from './protocols/failure';
import { type Answer, answer, askRequest, type Detail, openRequest, type Posted, type Topic } from './request-works';

/** The client's request. A large one is never parsed on this thread: another answers for it. */
export interface SentRequest {
  outline: Outline;
  ask<T extends Topic>(topic: T, detail: Detail<T>): Promise<Answer<T>>;
}

const hasEdits = (edits: Edits): boolean => Object.values(edits).some((edit) => edit !== undefined);

async function readAside(agent: Agent, posted: Posted): Promise<SentRequest> {
  const size = posted.bytes.length;
  const opened = await aside(agent, openRequest, posted, { size, moved: [posted.bytes] });
  const { outline, usual } = unlessRefused(opened);
  let { bytes } = opened;
  let last: Promise<unknown> = Promise.resolve();

  async function askAside(topic: Topic, detail: Detail<Topic>): Promise<Answer<Topic>> {
    const answered = await aside(agent, askRequest, { ...posted, bytes, topic, detail }, { size, moved: [bytes] });
    ({ bytes } = answered);
    return unlessRefused(answered);
  }

  async function ask(topic: Topic, detail: Detail<Topic>): Promise<Answer<Topic>> {
    if (topic === 'feeds' && detail === usual.seen) return usual.feeds;
    if (topic === 'write' && !hasEdits(detail as Edits)) return usual.written;
    // Only one thread can have the bytes.
    const answered = last.then(() => askAside(topic, detail));
    last = answered.catch(() => undefined);
    return answered;
  }
  return { outline, ask: ask as SentRequest['ask'] };
}

export async function readSent(agent: Agent, route: ConversationRoute, sending: Sending): Promise<SentRequest> {
  if (sending.bytes.length >= LARGE_REQUEST_BYTES) return readAside(agent, { ...sending, path: route.path });
  const parsed = new ParsedRequest(agent.runtime.keyring, route, sending, readWhole(sending.bytes));
  return { outline: parsed.outline(), ask: (topic, detail) => Promise.resolve(answer(parsed, topic, detail)) };
}
