import assert from 'node:assert/strict';
import { newCoder } from '../../coder';
import { COMMANDS } from '../../inputs/commands';
import { makeSource } from '../../inputs/source';
import { Run } from '../../reader';
import { size } from '../../report';
import { install } from '../../sluice';
import { compare, type Prepare } from './compare';

/** A command against the same text as a search pattern, which is not parsed. */
export async function shell(): Promise<void> {
  const coder = await newCoder(await (await install('postgres')).start());
  for (const [kind, make] of Object.entries(COMMANDS))
    for (const length of [100, 5000, 100_000]) {
      const sending =
        (tool: string, field: string): Prepare =>
        async (seed) => {
          const run = await Run.start(coder);
          await run.read(makeSource(5000, seed + 1e6), 'Read');
          const send = run.prepareCall(tool, { [field]: make(length, seed) });
          return async () => {
            const { allowed, reason } = await send();
            assert(allowed, reason);
          };
        };
      const work = `A command of ${size(make(length, 1).length)}: ${kind}`;
      await compare(work, length, sending('Bash', 'command'), 'not parsed', sending('Grep', 'pattern'));
    }
}
