import { fork } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import type { Address } from '../post';
import { atEnd, ROOT } from '../session';
import type { Order, Outcome } from './probe-process';

/** Gives the milliseconds that each of the probe's calls waited while some work was done. */
export type Probe = (work: () => Promise<unknown>) => Promise<number[]>;

export async function startProbe({ url, headers }: Address): Promise<Probe> {
  const child = fork(path.join(import.meta.dirname, 'probe-process.ts'), { execArgv: ['--import', 'tsx'], cwd: ROOT });
  atEnd(() => child.kill());
  await once(child, 'message');
  const ask = async (order: Order): Promise<unknown> => {
    child.send(order);
    return (await once(child, 'message'))[0];
  };
  return async (work) => {
    await ask({ url, headers });
    await work();
    const outcome = (await ask('stop')) as Outcome;
    if ('error' in outcome) throw new Error(`The other workspace's call failed. ${outcome.error}`);
    return outcome.waits;
  };
}
