import fs from 'node:fs';
import path from 'node:path';
import type { Comparison } from '@/lib/engine/model/rule-types';
import { freePort } from '@/test/free-port';
import { scratch, startProgram } from '../session';
import type { PerCallRule } from '../workload';
import { installOpa } from './install';

/** Rules with no value let OPA stop at the first that holds, and skip the audits after a denial. */
const VERDICT = 'verdict := "deny" if deny\nelse := "audit" if audit\nelse := "allow"';
/** With Go's default of 100 it spends about an eighth more on each call. */
const GOGC = '400';

function toRego({ path: field, op, value }: Comparison): string {
  const [actual, expected] = [`input.arguments${field.slice(1)}`, JSON.stringify(value)];
  const forms: Partial<Record<Comparison['op'], string>> = {
    eq: `${actual} == ${expected}`,
    gt: `${actual} > ${expected}`,
    lt: `${actual} < ${expected}`,
    in: `${actual} in {${expected.slice(1, -1)}}`,
    contains: `contains(${actual}, ${expected})`,
    regex: `regex.match(${expected}, ${actual})`,
    glob: `glob.match(${expected}, null, ${actual})`,
  };
  return forms[op] ?? 'false';
}

/** In the forms that OPA's rule index understands, so that it too skips the rules of other tools. */
function toolTest(glob: string): string[] {
  if (glob === '*') return [];
  return [glob.includes('*') ? `glob.match("${glob}", ["."], input.tool_name)` : `input.tool_name == "${glob}"`];
}

function policyOf(rules: PerCallRule[]): string {
  const bodies = rules.map(({ verdict, tool_name_glob, args_match }) => {
    const tests = [...toolTest(tool_name_glob), ...args_match.clauses.map(toRego)];
    return `${verdict} if {\n  ${tests.join('\n  ')}\n}`;
  });
  return ['package firewall', ...bodies, VERDICT].join('\n\n');
}

/** Its decision log goes to a file, with no fsync. The address that it gives takes a bare call and answers a bare verdict. */
export async function startOpa(rules: PerCallRule[]): Promise<string> {
  const policy = path.join(scratch(), 'firewall.rego');
  fs.writeFileSync(policy, policyOf(rules));
  const address = `127.0.0.1:${await freePort()}`;
  const flags = [
    '--server',
    `--addr=${address}`,
    '--skip-version-check',
    '--log-level=error',
    '--set=decision_logs.console=true',
  ];
  await startProgram(installOpa(), ['run', ...flags, policy], `http://${address}/health`, { ...process.env, GOGC });
  return `http://${address}/v0/data/firewall/verdict`;
}
