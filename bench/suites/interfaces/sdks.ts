import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { guard, Sluice } from '@/lib/sdk';
import { ensureEnvironment } from '@/scripts/checks/python-environments.js';
import { isolatedEnv } from '@/test/server-process';
import { makeProse } from '../../inputs/prose';
import { makeRecords, makeRows } from '../../inputs/records';
import { newReader, Run } from '../../reader';
import { size } from '../../report';
import { atEnd, ROOT, settings } from '../../session';
import { type Bench, install } from '../../sluice';
import { compare, type Prepare } from './compare';

interface Use {
  rows: object[];
  output: unknown;
}

const TOOL = 'update_sheet';
const USES: [string, number, (length: number, seed: number) => Use][] = [
  ['arguments and result', 200, (length, seed) => ({ rows: makeRows(length, seed), output: makeProse(length, seed) })],
  ['arguments', 200_000, (length, seed) => ({ rows: makeRows(length, seed), output: 'Done.' })],
  ['records as the result', 500_000, (length, seed) => ({ rows: [], output: makeRecords(length, seed) })],
];

type Client = (use: Use) => ReturnType<Prepare>;

function bare(bench: Bench): Client {
  return async ({ rows, output }) => {
    const run = await Run.start(bench);
    const ask = run.prepareCall(TOOL, { rows });
    return async () => run.prepareReport(await ask(), output)();
  };
}

function typescript({ ws, agent }: Bench): Client {
  const client = new Sluice({ url: ws.url, apiKey: agent.key });
  return async ({ rows, output }) => {
    const sluice = client.run();
    await sluice.message('user', 'Update the sheet.');
    const tool = guard((_args: { rows: object[] }) => output, { name: TOOL, sluice });
    return async () => assert((await tool({ rows })) === output);
  };
}

async function python({ ws, agent }: Bench): Promise<Client> {
  const PYTHONPATH = path.resolve(settings.checkout ?? ROOT, 'python');
  const child = spawn(await ensureEnvironment('sdk'), [path.join(import.meta.dirname, 'guarded.py'), TOOL], {
    env: isolatedEnv({ SLUICE_URL: ws.url, SLUICE_API_KEY: agent.key, PYTHONPATH }),
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  atEnd(() => child.kill());
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const say = async (line: string, expected: string): Promise<void> => {
    child.stdin.write(`${line}\n`);
    assert.equal((await lines.next()).value, expected);
  };
  return (use) => say(JSON.stringify(use), 'ready').then(() => () => say('go', 'done'));
}

/** `guard` asks for a verdict, checks its receipt, runs the tool and reports the result. */
export async function sdks(): Promise<void> {
  const bench = await newReader(await (await install('postgres')).start());
  const clients = { TypeScript: typescript(bench), Python: await python(bench) };
  for (const [language, client] of Object.entries(clients))
    for (const [kind, length, make] of USES) {
      const by =
        (sender: Client): Prepare =>
        (seed) =>
          sender(make(length, seed));
      const work = `The ${language} SDK's \`guard\`: ${size(length)} of ${kind}`;
      await compare(work, length, by(client), 'evaluate and results', by(bare(bench)));
    }
}
