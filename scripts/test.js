// `npm test` runs every check; `npm test -- lint unit` runs the named ones, and `npm test -- quick` those with no server.
import './setup/require-node.js';
import { CHECKS, QUICK } from './checks/checks.js';
import { hasPostgres } from './checks/find-programs.js';
import { downloadBrowser, installPrograms, mayBeSkipped, missingPrograms } from './checks/programs.js';
import { countSkips, outputsOf, summaryOf } from './checks/report.js';
import { runChecks } from './checks/run-checks.js';
import { ensureBuilt } from './setup/build.js';
import { fail } from './setup/run.js';

const words = process.argv.slice(2);
const usual = Object.keys(CHECKS).filter((name) => !CHECKS[name]?.optional);
const asked = (words.length > 0 ? words : usual).flatMap((word) => (word === 'quick' ? QUICK : word));
const unknown = asked.find((name) => !Object.hasOwn(CHECKS, name));
if (unknown) fail(`There is no check named "${unknown}". Choose from: quick, ${Object.keys(CHECKS).join(', ')}.`);

const programs = [...new Set(asked.flatMap((name) => CHECKS[name]?.programs ?? []))];
// Neither is left half done when the other fails.
for (const setUp of await Promise.allSettled([installPrograms(programs), ensureBuilt([])]))
  if (setUp.status === 'rejected') fail(setUp.reason);
if (programs.includes('browser')) await downloadBrowser();

const missing = missingPrograms(programs);
const problems = missing.map(({ problem }) => `\n  - ${problem}`).join('');
if (problems && !mayBeSkipped) fail(`With CI set no test is skipped, so these are needed:${problems}`);
if (problems) console.log(`▸ Some tests will be skipped:${problems}`);

// These checks are named after the program that all their tests need.
/** @type {string[]} */
const impossible = missing
  .map(({ name }) => name)
  .filter((name) => asked.includes(name) && !(name === 'postgres' && hasPostgres()));
const possible = asked.filter((name) => !impossible.includes(name));
const chosen = Object.entries(CHECKS).filter(([name]) =>
  possible.some((each) => each === name || CHECKS[each]?.needs === name),
);

// Tests talk only to loopback, whatever proxy this machine has.
const exempt = [process.env.no_proxy || process.env.NO_PROXY, '127.0.0.1', 'localhost', '::1'].filter(Boolean).join();
Object.assign(process.env, { no_proxy: exempt, NO_PROXY: exempt });

const live = possible.length === 1;
console.log(`▸ Running ${chosen.map(([name]) => name).join(', ') || 'nothing'}…`);
const ran = await runChecks(Object.fromEntries(chosen), { live, log: console.log });
const outcomes = ran.map((outcome) => countSkips(outcome, mayBeSkipped));
for (const name of impossible) outcomes.push({ name, state: 'skipped', output: '', note: 'see below' });

if (!live) console.log(outputsOf(outcomes));
console.log(`\n━━ ${Math.round(process.uptime())} s in all\n${summaryOf(outcomes, missing)}`);
if (outcomes.some(({ state }) => state === 'FAILED')) process.exitCode = 1;
