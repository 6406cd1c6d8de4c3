import { randomUUID } from 'node:crypto';
import path from 'node:path';
import YAML from 'yaml';
import type { Plan } from '@/lib/contracts/policy-file';
import { ensureBuilt } from '@/scripts/setup/build.js';
import { startCluster } from '@/test/postgres-cluster';
import { buildCli, createStorage, type DatabaseKind, spawnServer } from '@/test/server-process';
import { createWorkspace, type TestAgent, type TestWorkspace } from '@/test/workspace';
import type { Contender } from './measure';
import { atEnd, scratch, settings } from './session';
import { type BenchRule, CALLS_PER_RUN, makeCalls, perCallRules, statefulRules, TOOLS } from './workload';

export type Server = Awaited<ReturnType<typeof spawnServer>>;

export interface Installation {
  /** Holds its built programs. */
  folder: string;
  /** Undefined for the embedded database. */
  databaseUrl: string | undefined;
  /** Each call starts another server on the same data. */
  start(flags?: string[], nodeFlags?: string[]): Promise<Server>;
}

export async function buildConsole(): Promise<void> {
  if (settings.build && !settings.checkout) await ensureBuilt(['console']);
}

async function programOf(checkout: string | undefined): Promise<string> {
  if (checkout) return path.resolve(checkout, 'dist', 'server', 'sluice.js');
  const { cli, remove } = await buildCli();
  atEnd(remove);
  return cli;
}

/** Sluice as users get it, on a PostgreSQL server of its own with default settings, or on the embedded database. */
export async function install(database: DatabaseKind, checkout = settings.checkout): Promise<Installation> {
  const cli = await programOf(checkout);
  const cluster = database === 'postgres' ? await startCluster() : undefined;
  if (cluster) atEnd(cluster.remove);
  const storage = await createStorage(database, cluster?.url ?? '');
  atEnd(storage.remove);
  return {
    folder: path.dirname(cli),
    databaseUrl: storage.env.DATABASE_URL,
    async start(flags, nodeFlags = []) {
      const server = await spawnServer(cli, storage.env, path.join(scratch(), randomUUID()), flags, nodeFlags);
      atEnd(() => server.stop());
      return server;
    },
  };
}

export interface Bench {
  ws: TestWorkspace;
  agent: TestAgent;
  /** Sends to a path of the agents' API. */
  target(path: string, bodies: unknown[], more?: Partial<Contender>): Contender;
  evaluate: Contender;
  batches: Contender;
}

export const BATCH_SIZE = CALLS_PER_RUN;
export const CALLS = makeCalls(10_000);

export function standardRules(count = 200): BenchRule[] {
  const stateful = statefulRules();
  return [...perCallRules(count - stateful.length), ...stateful];
}

/** Writes the rules into a policy file, after those that the default policy has, and gives the function that applies it. */
export async function applyRules(
  ws: TestWorkspace,
  rules: BenchRule[],
  tools?: object[],
): Promise<() => Promise<Plan>> {
  const { yaml } = (await ws.ok.get('/firewall/policy_file')) as { yaml: string };
  const [policy] = (YAML.parse(yaml) as { policies: { rules?: object[] }[] }).policies;
  const file = { version: 1, policies: [{ ...policy, rules: [...(policy?.rules ?? []), ...rules] }], tools };
  const body = JSON.stringify({ yaml: YAML.stringify(file, { aliasDuplicateObjects: false }) });
  return () => ws.ok.post('/firewall/policy_file/apply', body);
}

interface Extras {
  keepsBaseline?: boolean;
  tools?: object[];
  /** The coding agent whose template the key takes. */
  template?: string;
}

/** A new workspace with the registry, and these rules, by default in place of the baseline's. */
export async function newBench(server: Server, rules = standardRules(), extras: Extras = {}): Promise<Bench> {
  const { keepsBaseline, tools = [], template } = extras;
  const ws = await createWorkspace(server.url);
  const baseline = (await ws.ok.get('/firewall/rules')) as { items: { id: string }[] };
  for (const { id } of keepsBaseline ? [] : baseline.items) await ws.ok.delete(`/firewall/rules/${id}`);
  const apply = await applyRules(ws, rules, [...TOOLS, ...tools]);
  await apply();
  const { policy_id } = (template ? await ws.ok.post(`/firewall/templates/${template}`) : {}) as { policy_id?: string };
  const agent = await ws.newAgent({ policy_id });
  const target: Bench['target'] = (path, bodies, more) => ({
    url: server.url + path,
    bodies,
    settle: () => ws.ok.get('/firewall/runs?limit=1'),
    ...more,
    headers: { authorization: `Bearer ${agent.key}`, ...more?.headers },
  });
  const batches = Array.from({ length: CALLS.length / BATCH_SIZE }, (_, index) => ({
    calls: CALLS.slice(index * BATCH_SIZE, (index + 1) * BATCH_SIZE),
  }));
  return {
    ws,
    agent,
    target,
    evaluate: target('/api/v1/firewall/evaluate', CALLS, { expected: '"verdict"' }),
    batches: target('/api/v1/firewall/evaluate/batch', batches, { requestsPerRun: 1, expected: '"verdict"' }),
  };
}
