import assert from 'node:assert/strict';
import fs from 'node:fs';
import type { Profiler } from 'node:inspector';
import path from 'node:path';
import { postmasterPid } from '../database';
import { load } from '../load';
import { cpuMicros, cpuMicrosByThread } from '../processes';
import { figure, perSecond, report } from '../report';
import { scratch, settings } from '../session';
import { install, type Installation, newBench } from '../sluice';

/** The ledger's functions that decide a batch in order, chain it and send its commit. */
const ORDERED = ['runBatch', 'attempt'];

/** Until about then, V8's compiler threads are a large part of the cost. */
const WARM_UP_CALLS = 30_000;

/** Microseconds of CPU time for a call. */
interface Cost {
  serving: number;
  otherThreads: number;
  postgres: number;
}

/** The serving thread is the busiest. What the followers still owe when the load ends is counted too. */
async function costOfCall(installation: Installation): Promise<Cost & { rate: number }> {
  const server = await installation.start();
  const [{ evaluate }, postmaster] = [await newBench(server), await postmasterPid(installation)];
  for (let sent = 0; sent < WARM_UP_CALLS;) sent += (await load(evaluate).finally(evaluate.settle)).requests;
  const before = {
    all: cpuMicros(server.pid),
    threads: cpuMicrosByThread(server.pid),
    postgres: cpuMicros(postmaster),
  };
  const { requests, rate } = await load(evaluate, { seconds: settings.seconds * 2 }).finally(evaluate.settle);
  const threads = [...cpuMicrosByThread(server.pid)].map(([id, micros]) => micros - (before.threads.get(id) ?? 0));
  const serving = Math.max(...threads) / requests;
  const otherThreads = (cpuMicros(server.pid) - before.all) / requests - serving;
  const postgres = (cpuMicros(postmaster) - before.postgres) / requests;
  await server.stop();
  return { serving, otherThreads, postgres, rate };
}

function countSamples({ nodes, samples = [] }: Profiler.Profile): { ordered: number; busy: number } {
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const nameOf = (id: number): string => byId.get(id)?.callFrame.functionName ?? '';
  // A set's iterator also visits what is added meanwhile, which here is everything that those functions call.
  const inside = new Set(nodes.map(({ id }) => id).filter((id) => ORDERED.includes(nameOf(id))));
  for (const id of inside) for (const child of byId.get(id)?.children ?? []) inside.add(child);
  // The start and the set-up lie in the first half.
  const loaded = samples.slice(samples.length / 2);
  return {
    ordered: loaded.filter((id) => inside.has(id)).length,
    busy: loaded.filter((id) => nameOf(id) !== '(idle)').length,
  };
}

/** The share of the serving thread's time that is spent in order, by the profile of a second server. */
async function orderedShare(installation: Installation): Promise<number> {
  const folder = path.join(scratch(), 'profiles');
  const began = performance.now();
  const server = await installation.start(undefined, ['--cpu-prof', `--cpu-prof-dir=${folder}`]);
  const { evaluate } = await newBench(server);
  await load(evaluate, { seconds: Math.ceil((performance.now() - began) / 1000) + settings.seconds });
  await server.stop();
  const [serving] = fs
    .readdirSync(folder)
    .map((file) => countSamples(JSON.parse(fs.readFileSync(path.join(folder, file), 'utf8')) as Profiler.Profile))
    .sort((a, b) => b.ordered - a.ordered);
  assert(serving?.ordered, `No profile has ${ORDERED.join(' or ')} in it.`);
  return serving.ordered / serving.busy;
}

export async function serial(): Promise<void> {
  const installation = await install('postgres');
  const { serving, otherThreads, postgres, rate } = await costOfCall(installation);
  const ordered = serving * (await orderedShare(installation));
  const total = serving + otherThreads + postgres;
  const parts = {
    'on the serving thread': serving,
    'of that, deciding and chaining in order': ordered,
    "on Node's other threads": otherThreads,
    'in PostgreSQL': postgres,
  };
  for (const [where, micros] of Object.entries(parts))
    report(
      `CPU time of a call, ${where}`,
      `${figure(micros)} µs`,
      `${Math.round((100 * micros) / total)}% of ${figure(total)} µs`,
    );

  // A workspace decides its next batch only after the last is committed, so PostgreSQL's time is taken as serial too.
  for (const cores of [8, 32]) {
    const reach = (serialMicros: number): number => 1e6 / Math.max(serialMicros, total / cores);
    const estimates = { 'as it is': reach(serving), 'were only ordered work serial': reach(ordered + postgres) };
    for (const [design, estimate] of Object.entries(estimates))
      report(
        `Estimate: one workspace on ${cores} cores, ${design}`,
        perSecond(estimate),
        `measured here ${perSecond(rate)}`,
      );
  }
}
