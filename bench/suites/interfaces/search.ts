import assert from 'node:assert/strict';
import { makeProse } from '../../inputs/prose';
import { times } from '../../inputs/random';
import { timed } from '../../measure';
import { ms, report, size } from '../../report';
import { type Bench, BATCH_SIZE, install, newBench } from '../../sluice';
import { compare, type Prepare } from './compare';

const CALL_COUNT = 1000;
const PAGE = 50;

/** What is asked, and how many calls a page must show. */
const SEARCHES: [string, string, number][] = [
  ['a word in one early call', 'needle', 1],
  ['a word in no call', 'haystack', 0],
  ['a common word', 'the', PAGE],
  ['a phrase in one call, of words in all', '"south north"', 1],
];

function searching({ ws }: Bench, words: string, expected: number): () => Promise<void> {
  return async () => {
    const { items } = (await ws.ok.get(`/firewall/events?limit=${PAGE}&q=${encodeURIComponent(words)}`)) as {
      items: [];
    };
    assert.equal(items.length, expected, `The search for ${words} found ${items.length} calls.`);
  };
}

async function fill({ agent }: Bench, length: number): Promise<void> {
  await agent.evaluate('docs.update', { title: 'needle south north' });
  for (let sent = 0; sent < CALL_COUNT; sent += BATCH_SIZE) {
    const calls = times(BATCH_SIZE, (index) => ({
      tool_name: 'docs.update',
      arguments: { title: 'north south', content: makeProse(length, 1 + sent + index) },
    }));
    await agent.ok.post('/evaluate/batch', { calls });
  }
}

/** Searching large arguments. `history` searches a long log of small ones. */
export async function search(): Promise<void> {
  const server = await (await install('postgres')).start();
  const [small, large, length] = [await newBench(server), await newBench(server), 20_000];
  await fill(small, 200);
  await fill(large, length);
  const among = `among ${CALL_COUNT.toLocaleString('en-US')} calls of ${size(length)}`;
  report(`The first search ${among}, which waits for the index`, ms(await timed(searching(large, 'needle', 1))));
  for (const [kind, words, expected] of SEARCHES) {
    const within =
      (bench: Bench): Prepare =>
      () =>
        searching(bench, words, expected);
    await compare(`Search for ${kind}, ${among}`, Infinity, within(large), 'of 200 bytes', within(small));
  }
}
