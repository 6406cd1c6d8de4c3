import type { Hashing } from '@/lib/engine/checks/facts';
import type { Config } from '@/lib/engine/config/config';
import type { ConfigSource } from '@/lib/engine/model/config-types';
import { LARGE, type Packed, packShared } from '@/lib/server/platform/threads/packed';
import type { Load } from '@/lib/server/platform/threads/threads';
import type { Runtime } from './runtime';

/** All that a work may use besides its input. An `Agent` is one, and a thread of the pool builds its own. */
export interface Reader {
  runtime: Pick<Runtime, 'keyring'>;
  workspaceId: string;
  hashing: Hashing;
  config: Config;
}

/** A pure function from plain data to plain data, which can run on any thread. `main/works-worker.ts` lists them all. */
export interface Work<Input, Output> {
  name: string;
  run(input: Input, reader: Reader): Output;
}

/** A configuration's source in shared memory, so that it is written once and posted for nothing. */
export interface SharedConfig {
  id: number;
  source: Packed<ConfigSource>;
}

export interface WorkTask {
  name: string;
  workspaceId: string;
  config: SharedConfig | undefined;
  input: unknown;
}

type Asker = Pick<Reader, 'workspaceId'> & { runtime: Pick<Runtime, 'threads'>; config?: Config };

const sharedConfigs = new WeakMap<Config, SharedConfig>();
let configsShared = 0;

function shared(config: Config): SharedConfig {
  let known = sharedConfigs.get(config);
  if (known) return known;
  sharedConfigs.set(config, (known = { id: ++configsShared, source: packShared(config.source) }));
  return known;
}

/** Runs a work on the pool. */
export function aside<Input, Output>(
  { runtime, workspaceId, config }: Asker,
  { name }: Work<Input, Output>,
  input: Input,
  load: Load,
): Promise<Output> {
  const task: WorkTask = { name, workspaceId, config: config && shared(config), input };
  return runtime.threads.run(workspaceId, task, load);
}

/** Runs a work at once if its input is small, and otherwise on the pool. */
export function perform<Input, Output>(
  reader: Reader & Asker,
  work: Work<Input, Output>,
  input: Input,
  size: number,
): Output | Promise<Output> {
  return size < LARGE ? work.run(input, reader) : aside(reader, work, input, { size });
}

/** The same for a request's body, which the caller cannot read afterwards. */
export function performOnBody<Input extends { bytes: Uint8Array }, Output>(
  reader: Reader & Asker,
  work: Work<Input, Output>,
  input: Input,
): Output | Promise<Output> {
  const { bytes } = input;
  return bytes.length < LARGE
    ? work.run(input, reader)
    : aside(reader, work, input, { size: bytes.length, moved: [bytes] });
}

/** Goes on in the same tick if it can, which keeps the order of what was started together. */
export function andThen<Value, Result>(
  value: Value | Promise<Value>,
  next: (value: Value) => Promise<Result>,
): Promise<Result> {
  return value instanceof Promise ? value.then(next) : next(value);
}
