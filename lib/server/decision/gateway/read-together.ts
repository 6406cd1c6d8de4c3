// Each content of a long history is too small to be worth a trip to another thread, but together they are.
import { aside, type Work } from '@/lib/server/decision/work';
import { batched } from '@/lib/server/platform/batched';
import { LARGE } from '@/lib/server/platform/threads/packed';
import type { Agent } from './agent';
import { messageContent, resultContent } from './read-content';

interface Reading {
  isMessage: boolean;
  input: unknown;
}

/** Stands in for `perform`, for the works that read a result or a message. */
export type ReadTogether = <Input, Read>(work: Work<Input, Read>, input: Input) => Promise<Read>;

export const severalContents: Work<Reading[], unknown[]> = {
  name: 'read several contents',
  run: (readings, reader) =>
    readings.map(({ isMessage, input }) => (isMessage ? messageContent : resultContent).run(input as never, reader)),
};

/** Contents that are started together make one trip, and come back in their order. */
export function readingTogether(agent: Agent): ReadTogether {
  const read = batched(async (readings: Reading[]) => {
    const contents = await aside(agent, severalContents, readings, { size: LARGE });
    return new Map(readings.map((reading, at) => [reading, contents[at]]));
  });
  return async (work, input) => {
    const reading = { isMessage: work.name === messageContent.name, input };
    return (await read(reading)).get(reading) as never;
  };
}
