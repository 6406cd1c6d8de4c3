import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import path from 'node:path';
import { promisify } from 'node:util';
import { isolatedEnv } from '@/test/server-process';
import { newCoder } from '../../coder';
import { COMMANDS } from '../../inputs/commands';
import { type HookDialect, HOOKS } from '../../inputs/hook-events';
import { makeSource } from '../../inputs/source';
import { jsonBytes, post } from '../../post';
import { Run } from '../../reader';
import { size } from '../../report';
import { type Bench, install } from '../../sluice';
import { compare, type Prepare } from './compare';

type Send = (event: Buffer[]) => Promise<string>;

const OUTPUT_LENGTHS = [1000, 500_000];
const commandFor = (seed: number): string => COMMANDS['shell lines'](1, seed);

/** A command and its output, as the two events that a coding agent sends. */
function throughHook(send: Send, hook: HookDialect, length: number): Prepare {
  return async (seed) => {
    const [session, command] = [`session-${seed}`, commandFor(seed)];
    await send(jsonBytes(hook.prompt(session, 'Fix the failing tests.')));
    const before = jsonBytes(hook.before(session, command));
    const after = jsonBytes(hook.after(session, command, makeSource(length, seed)));
    return async () => {
      assert.deepEqual(JSON.parse(await send(before)), hook.allows);
      assert.deepEqual(JSON.parse(await send(after)), {});
    };
  };
}

function throughApi(coder: Bench, length: number): Prepare {
  return async (seed) => {
    const run = await Run.start(coder);
    const [ask, output] = [run.prepareCall('Bash', { command: commandFor(seed) }), makeSource(length, seed)];
    return async () => run.prepareReport(await ask(), output)();
  };
}

function byProgram(args: string[], env: NodeJS.ProcessEnv): Send {
  return async (event) => {
    const running = promisify(execFile)(process.execPath, args, { env });
    running.child.stdin?.end(Buffer.concat(event));
    return (await running).stdout;
  };
}

export async function hooks(): Promise<void> {
  const installation = await install('postgres');
  const server = await installation.start();
  const coder = await newCoder(server);
  for (const [id, hook] of Object.entries(HOOKS)) {
    await coder.ws.ok.post(`/firewall/templates/${id}`);
    const send: Send = (event) => post(coder.target(`/api/v1/firewall/hooks/${id}`, []), event);
    for (const length of OUTPUT_LENGTHS) {
      const work = `The \`${id}\` hook: a command and ${size(length)} of output`;
      await compare(work, length, throughHook(send, hook, length), 'evaluate and results', throughApi(coder, length));
    }
  }

  const env = isolatedEnv({ SLUICE_URL: server.url, SLUICE_API_KEY: coder.agent.key });
  const program = byProgram([path.join(installation.folder, 'hook.cjs'), 'codex'], env);
  const idle = byProgram(['--eval', "process.stdin.resume().on('end', () => console.log('{}'))"], env);
  for (const length of OUTPUT_LENGTHS) {
    const work = `The hook's program, started twice: a command and ${size(length)} of output`;
    const [ours, bare] = [throughHook(program, HOOKS.codex, length), throughHook(idle, HOOKS.codex, length)];
    await compare(work, Infinity, ours, 'Node doing nothing', bare);
  }
}
