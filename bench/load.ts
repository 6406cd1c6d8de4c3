import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import type { Address } from './post';
import { scratch, settings } from './session';
import { CALLS_PER_RUN, RUN_SLOT } from './workload';

/** Where to send what. Bodies and headers may hold `RUN_SLOT`. */
export interface Target extends Address {
  bodies: unknown[];
  requestsPerRun?: number;
  /** Text that every answer must hold, and text that none may. */
  expected?: string;
  refused?: string;
}

export interface LoadOptions {
  connections?: number;
  seconds?: number;
  /** Requests a second to send, however long the answers take. */
  pace?: number;
}

export interface Measured {
  rate: number;
  /** Milliseconds. */
  p50: number;
  p99: number;
  requests: number;
}

/** Drives a target with wrk. Any answer that is not a success fails the benchmark. */
export async function load(
  { url, headers, bodies, requestsPerRun = CALLS_PER_RUN, expected, refused }: Target,
  options: LoadOptions = {},
): Promise<Measured> {
  const { connections = 64, seconds = settings.seconds, pace } = options;
  const id = randomUUID();
  const file = path.join(scratch(), id);
  fs.writeFileSync(file, bodies.map((body) => JSON.stringify(body)).join('\n'));
  const flags = Object.entries({ 'content-type': 'application/json', ...headers }).flatMap(([name, value]) => [
    '-H',
    `${name}: ${value}`,
  ]);
  const script = [file, RUN_SLOT, requestsPerRun, id.slice(0, RUN_SLOT.length - 8), pace ? 1000 / pace : 0].map(String);
  const { stdout } = await promisify(execFile)(
    'wrk',
    [
      '-t1',
      `-c${connections}`,
      `-d${seconds}s`,
      '--timeout=60s',
      '-s',
      path.join(import.meta.dirname, 'wrk.lua'),
      ...flags,
      url,
      '--',
      ...script,
    ],
    { env: { ...process.env, PACED: pace ? '1' : undefined, EXPECTED: expected, REFUSED: refused } },
  ).finally(() => fs.rmSync(file));
  const measured = JSON.parse(stdout.trim().split('\n').at(-1) ?? '') as Measured & { failed: number };
  if (measured.requests === 0) throw new Error(`${url} answered nothing.`);
  if (measured.failed > 0) throw new Error(`${measured.failed} of ${measured.requests} requests to ${url} failed.`);
  return measured;
}
