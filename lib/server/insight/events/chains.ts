import type { Chain } from '@/lib/contracts/event';
import { describeContent } from '@/lib/engine/describe/rule';
import { lacksId } from '@/lib/engine/model/caller';
import type { ToolSpec } from '@/lib/engine/model/config-types';
import type { DecisionEntry, Entry } from '@/lib/engine/model/entries';
import { idAt } from '@/lib/engine/model/entry-id';
import type { Per, SequenceSpec } from '@/lib/engine/model/rule-types';
import { HOUR_MS } from '@/lib/engine/model/units';
import { isAllowed, strictestFirst, VERDICTS } from '@/lib/engine/model/verdict';
import { compileStepMatchers } from '@/lib/engine/rules/matcher';
import { startChainWalk } from '@/lib/engine/sequences/chain';
import { compileSequence } from '@/lib/engine/sequences/sequence';
import { currentConfig } from '@/lib/server/decision/ledger/current-config';
import { query } from '@/lib/server/decision/ledger/sql';
import { withStepOutcomes } from '@/lib/server/decision/ledger/step-outcomes';
import { findEntries, type Search } from '@/lib/server/decision/projections/find-entries';
import { term } from '@/lib/server/decision/projections/terms';
import { findToolsByName } from '@/lib/server/policy/tools/names';
import type { Reader } from './present';

const CHUNK = 500;
/** Calls read that fill no step, after which the chain is shown as far as it was found. */
const MOST_MISSES = 20_000;
const MOST_TOOL_NAMES = 5000;
/** A step that more tools than this can fill is found faster by reading every call. */
const MOST_TOOL_TERMS = 32;

const LET_THROUGH = [term('type', 'tool_call'), VERDICTS.filter(isAllowed).map((verdict) => term('verdict', verdict))];

async function principalTerms(
  { runtime, workspaceId }: Reader,
  entry: DecisionEntry,
  per: Per,
): Promise<Search['terms']> {
  if (per === 'workspace') return [];
  if (per !== 'key' && !lacksId(entry, per)) return [term(`${per}_id`, entry[`${per}_id`] ?? '')];
  const first = entry.lineage_id ?? entry.key_id;
  const successors = await runtime.db.agentKey.findMany({
    where: { workspace_id: workspaceId, options: { path: ['lineage_id'], equals: first } },
    select: { id: true },
  });
  return [[first, ...successors.map(({ id }) => id)].map((id) => term('key_id', id))];
}

/** Undefined when there are too many to list. */
async function toolsCalled({ runtime, workspaceId }: Reader, from: number, to: number): Promise<string[] | undefined> {
  const rows = await query<{ value: string }>(
    runtime.pool,
    `SELECT DISTINCT value FROM rollups
     WHERE workspace_id = $1 AND dimension = 'tool' AND bucket_seconds = 3600 AND bucket > $2 AND bucket <= $3 LIMIT ${MOST_TOOL_NAMES}`,
    [workspaceId, from - HOUR_MS, to],
  );
  return rows.length < MOST_TOOL_NAMES ? rows.map(({ value }) => value) : undefined;
}

/** For each step, last first, reads only the calls that could fill it; the engine's walk decides which do. */
async function fillSteps(reader: Reader, completing: DecisionEntry, spec: SequenceSpec): Promise<Chain['steps']> {
  const { steps, per, windowMs } = compileSequence(spec);
  const from = Math.max(0, completing.at - windowMs);
  const [principal, tools] = await Promise.all([
    principalTerms(reader, completing, per),
    toolsCalled(reader, from, completing.at),
  ]);
  const registered = await findToolsByName(reader.runtime.db, reader.workspaceId, tools ?? []);
  const namesOf = (toolId: string): string[] => [
    toolId,
    ...((registered.get(toolId)?.spec as ToolSpec | undefined)?.aliases ?? []),
  ];
  const { runtime, workspaceId } = reader;
  const config = runtime.ledgers.of(workspaceId).config ?? (await currentConfig(runtime, workspaceId));
  const walk = startChainWalk(completing, spec, namesOf);
  const filled = steps.map((_, index) => (index === steps.length - 1 ? [completing] : []));
  let [before, misses] = [completing.seq, 0];

  for (const [index, { matches, min }] of [...steps.entries()].reverse()) {
    const calls = filled[index] ?? [];
    const matchers = compileStepMatchers(spec.steps.slice(index, index + 1));
    const names = tools?.filter((toolId) => namesOf(toolId).some(matches)) ?? [];
    const narrowed =
      names.length > 0 && names.length <= MOST_TOOL_TERMS ? [names.map((name) => term('tool_name', name))] : [];
    const terms = [...narrowed, ...principal, ...LET_THROUGH];
    for (let more = true; more && calls.length < min && misses < MOST_MISSES;) {
      const limit = Math.min(CHUNK, min - calls.length + misses);
      const entries = await findEntries(reader.runtime.pool, reader.workspaceId, { terms, from, before, limit });
      more = entries.length === limit;
      for (const entry of await withStepOutcomes(runtime.pool, config, entries as DecisionEntry[], () => matchers)) {
        if (calls.length === min) break;
        walk.visit(entry);
        before = entry.seq;
        if (walk.links.at(-1)?.seq === entry.seq) calls.push(entry);
        else misses += 1;
      }
    }
    if (calls.length < min) break;
  }

  return spec.steps.map(({ match, min_count = 1, egress, ...conditions }, index) => ({
    ...{ match, min_count, egress: Boolean(egress), new_destination: egress === 'new' },
    condition: describeContent(conditions) || undefined,
    event_ids: (filled[index] ?? []).map(({ seq }) => idAt('dec', reader.workspaceId, seq)).reverse(),
    in_other_runs: (filled[index] ?? []).filter(({ run_id }) => run_id !== completing.run_id).length,
  }));
}

/** The sequences that an entry completed, strictest first. They are read from its matches, so a deleted rule's too. */
export async function chainsOf(reader: Reader, entry: Entry): Promise<Chain[]> {
  if (entry.type !== 'decision') return [];
  const chains: Chain[] = [];
  for (const { sequence, rule_id, label, verdict, shadow_verdict } of entry.matches ?? []) {
    if (!sequence) continue;
    const decision_id = idAt('dec', reader.workspaceId, entry.seq);
    const steps = await fillSteps(reader, entry, sequence);
    chains.push({
      decision_id,
      rule_id,
      label,
      verdict,
      shadow_verdict,
      window_seconds: sequence.window_seconds,
      steps,
    });
  }
  return chains.sort(strictestFirst);
}
