import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { signIn } from '@/test/people';
import { OWNER } from '@/test/server-process';
import { makeSource } from '../inputs/source';
import { load } from '../load';
import { descendantsOf, residentBytes } from '../processes';
import { newReader, Run, withInjection } from '../reader';
import { atMost, type Bar, figure, report, size } from '../report';
import { SAVED_WITHIN_MS, settings } from '../session';
import { buildConsole, install, newBench, type Server } from '../sluice';

const SAMPLE_MS = 50;
const BAR = atMost(600, 400, ' MB');

/** The most that some processes held together while the work went on. */
async function peakDuring(processes: () => number[], work: () => Promise<unknown>): Promise<number> {
  let peak = 0;
  const sampling = setInterval(() => (peak = Math.max(peak, residentBytes(processes()))), SAMPLE_MS);
  await work().finally(() => clearInterval(sampling));
  return peak;
}

async function openConsole({ url }: Server): Promise<void> {
  const { jar } = await signIn(url, OWNER.email, OWNER.password);
  const headers = { cookie: [...jar].map((pair) => pair.join('=')).join('; ') };
  assert((await (await fetch(url, { headers })).text()).includes('<script'), 'The console gave no page.');
}

/** As `npm start` runs it: on the embedded database, with the console. */
export async function memory(): Promise<void> {
  await buildConsole();
  const installation = await install('embedded');
  const others = new Set(descendantsOf(process.pid));
  const launched = (): number[] => descendantsOf(process.pid).filter((pid) => !others.has(pid));
  const show = (when: string, peak: number, pids: number[], bar?: Bar): void =>
    report(
      `Peak memory on the embedded database, ${when}`,
      size(peak),
      `${size(residentBytes(pids))} at the end`,
      bar && peak / 1e6,
      bar,
    );

  const starting = installation.start([]);
  const sampled = await peakDuring(launched, () => starting.then(() => sleep(SAVED_WITHIN_MS)));
  const [server, pids] = [await starting, launched()];
  show('first start', Math.max(sampled, residentBytes([server.pid], 'VmHWM')), pids, BAR);

  const during = (work: () => Promise<unknown>): Promise<number> => peakDuring(() => pids, work);
  const { evaluate } = await newBench(server);
  const seconds = settings.seconds * 5;
  show(`${figure(seconds)} seconds at full load`, await during(() => load(evaluate, { seconds })), pids, BAR);

  const run = await Run.start(await newReader(server));
  const send = await run.prepareRead(withInjection(makeSource(3e6, 1)));
  show('then reading a 3 MB file', await during(() => send().then(() => run.assertProtected())), pids);
  show('then opening the console', await during(() => openConsole(server)), pids);
}
