import fc from 'fast-check';
import { expect, test } from 'vitest';
import { GENERATED_STREAMS } from '@/test/mock-provider/generated-streams';
import { assembleAsClient, SEEN_IN } from '@/test/mock-provider/read-as-client';
import { allow, cut, replay } from '@/test/mock-provider/replay';

const CLIENT_RUN = ['function', 'function_call', 'custom_tool_call', 'shell_call', 'tool_use'];
const cuts = fc.array(fc.integer({ min: 1, max: 400 }), { minLength: 1 });

const byId = (calls) => Object.fromEntries(calls.map(({ id, arguments: args }) => [id, args.input ?? args]));

/** The relay leaves an abandoned call out even of the list of what was abandoned. */
const withoutAbandonedCalls = ({ incomplete_content = [], ...reply }) => ({
  ...reply,
  incomplete_content: incomplete_content.filter((block) => !JSON.stringify(block).includes('tool_use"')),
});

test.each(['chat', 'responses', 'messages'] as const)(
  '%s: with nothing denied, the official SDK assembles the same reply as direct, and its calls are those that were judged',
  (protocol) =>
    fc.assert(
      fc.asyncProperty(GENERATED_STREAMS[protocol], cuts, async (frames, sizes) => {
        const direct = await assembleAsClient(protocol, frames.join(''));
        const relayed = await replay(protocol, cut(frames.join(''), sizes), allow, {
          stream_options: { include_usage: true },
        });

        expect(withoutAbandonedCalls(await assembleAsClient(protocol, relayed.frames))).toEqual(
          withoutAbandonedCalls(direct),
        );
        const calls = SEEN_IN[protocol](direct).calls.filter(({ kind }) => CLIENT_RUN.includes(kind));
        expect(byId(relayed.judged)).toEqual(byId(calls));
      }),
      { seed: 1, numRuns: 200 },
    ),
);
