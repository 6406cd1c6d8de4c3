import type { Work } from '@/lib/server/decision/work';
import type { Keyring } from '@/lib/server/platform/secrets/keyring';
import { readInPieces } from './body/in-pieces';
import { DIALECTS, routeAt } from './dialects';
import type { Outline } from './outline';
import { ParsedRequest, type Sending } from './parsed-request';
import { type Refusable, refusable } from './protocols/failure';

export type Topic = 'feeds' | 'definitions' | 'write' | 'writePlainer' | 'hash';
export type Detail<T extends Topic> = Parameters<ParsedRequest[T]>[0];
export type Answer<T extends Topic> = ReturnType<ParsedRequest[T]>;

/** `path` names the route. The bytes go to the thread and come back, since that needs no copy. */
export type Posted = Sending & { path: string };

export interface Opened {
  outline: Outline;
  /** The answers that a usual turn needs: it adds to the one before, and goes to the provider as it came. */
  usual: { seen: string; feeds: Answer<'feeds'>; written: Answer<'write'> };
}

export function answer<T extends Topic>(parsed: ParsedRequest, topic: T, detail: Detail<T>): Answer<T> {
  return parsed[topic](detail as never) as Answer<T>;
}

const ROUTES = Object.values(DIALECTS).flatMap(({ conversations }) => conversations);

const parse = (keyring: Keyring, posted: Posted): ParsedRequest =>
  new ParsedRequest(
    keyring,
    routeAt(ROUTES, posted.path),
    posted,
    readInPieces(posted.bytes, posted.workspaceId + posted.key.id),
  );

export const openRequest: Work<Posted, Refusable<Opened> & Pick<Posted, 'bytes'>> = {
  name: 'open a request to a model',
  run: (posted, { runtime }) => ({
    bytes: posted.bytes,
    ...refusable(() => {
      const parsed = parse(runtime.keyring, posted);
      const seen = parsed.history.seen(parsed.history.newsAt);
      return { outline: parsed.outline(), usual: { seen, feeds: parsed.feeds(seen), written: parsed.write({}) } };
    }),
  }),
};

export const askRequest: Work<
  Posted & { topic: Topic; detail: Detail<Topic> },
  Refusable<Answer<Topic>> & Pick<Posted, 'bytes'>
> = {
  name: 'read a request to a model again',
  run: (posted, { runtime }) => ({
    bytes: posted.bytes,
    ...refusable(() => answer(parse(runtime.keyring, posted), posted.topic, posted.detail)),
  }),
};
