import os from 'node:os';
import { Argument, Command, Option } from 'commander';
import { findOnPath } from '@/scripts/checks/find-programs.js';
import { capital } from './inputs/prose';
import { timed } from './measure';
import { figure, report, startTable } from './report';
import { cleanUp, settings } from './session';
import { engine } from './suites/engine';
import { callers, embedded, evaluate, replicas } from './suites/evaluate';
import { pages, soak, start } from './suites/footprint';
import { calls } from './suites/interfaces/calls';
import { hooks } from './suites/interfaces/hooks';
import { protocols } from './suites/interfaces/protocols';
import { sdks } from './suites/interfaces/sdks';
import { search } from './suites/interfaces/search';
import { shell } from './suites/interfaces/shell';
import { mcp } from './suites/mcp';
import { memory } from './suites/memory';
import { reading, runs } from './suites/provenance';
import { relay } from './suites/relay';
import { growth, history } from './suites/scale';
import { serial } from './suites/serial';
import { applying, stalls } from './suites/stalls';

/** Each group is a table, and its name runs all of its suites. */
const GROUPS: Record<string, Record<string, () => Promise<void>>> = {
  headline: { stalls, applying, runs, evaluate, relay, reading, memory, serial },
  interfaces: { calls, shell, hooks, sdks, protocols, search },
  further: { callers, embedded, engine, mcp, growth, history, replicas, start, pages, soak },
};
const NAMES = Object.entries(GROUPS).flatMap(([group, suites]) => [group, ...Object.keys(suites)]);

const program = new Command('npm run bench --')
  .description('Times Sluice beside its peers on this machine, and prints Markdown tables.')
  .addArgument(new Argument('[suites...]', 'all of them by default').choices(NAMES))
  .option('--seconds <number>', 'the length of a round under load', Number, settings.seconds)
  .option('--rounds <number>', 'rounds for each contender, of which the median counts', Number, settings.rounds)
  .option('--events <number>', 'the size of the large log', Number, settings.events)
  .option('--soak-minutes <number>', 'the length of the soak', Number, settings.soakMinutes)
  .option('--only <text>', 'in stalls, relay and interfaces, only the rows whose names hold this')
  .addOption(new Option('--database <kind>', 'for stalls').choices(['postgres', 'embedded']).default(settings.database))
  .option('--checkout <folder>', 'measure the server of another built checkout in place of this one')
  .option('--against <folder>', 'for reading, a built checkout to compare with in place of the baseline commit')
  .option('--no-build', "use the console's pages as they were last built")
  .parse();
Object.assign(settings, program.opts());
if (!findOnPath('wrk'))
  program.error('The benchmark needs wrk on the PATH (Debian: apt install wrk; macOS: brew install wrk).');
for (const signal of ['SIGINT', 'SIGTERM'] as const)
  process.once(signal, () => void cleanUp().finally(() => process.exit(128 + os.constants.signals[signal])));

const isChosen = (name: string): boolean => program.args.length === 0 || program.args.includes(name);

/** A suite that gets a wrong answer gives no figure and fails the run. The others still run. */
async function runSuite(name: string, suite: () => Promise<void>): Promise<void> {
  try {
    await suite();
  } catch (error) {
    report(`The suite \`${name}\``, '**failed**');
    console.error(error);
    process.exitCode = 1;
  } finally {
    await cleanUp();
  }
}

console.log(`${os.availableParallelism()} cores of ${os.cpus()[0]?.model}, Node ${process.versions.node}`);
for (const [group, suites] of Object.entries(GROUPS)) {
  const chosen = Object.entries(suites).filter(([name]) => isChosen(group) || isChosen(name));
  if (chosen.length > 0) startTable(capital(group));
  for (const [name, suite] of chosen)
    console.error(`${name} took ${figure((await timed(() => runSuite(name, suite))) / 1000)} s.`);
}
