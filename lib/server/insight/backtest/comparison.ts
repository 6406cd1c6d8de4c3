import type { BacktestRecord, SampleRecord, Shift } from '@/lib/contracts/backtest';
import type { ConfigSource } from '@/lib/engine/model/config-types';
import type { DecisionEntry } from '@/lib/engine/model/entries';
import { idAt } from '@/lib/engine/model/entry-id';
import { reasonOf } from '@/lib/engine/model/reason';
import { DAY_MS } from '@/lib/engine/model/units';
import { isStricter, type Verdict, VERDICTS } from '@/lib/engine/model/verdict';

/** Callers invent tool names, so only this many are told apart. */
const MAX_GROUPS = 10_000;
const MAX_ROWS = 100;
const SAMPLES_PER_CHANGE = 3;

const noShift = (): Shift => ({ calls: 0, stricter: 0, milder: 0 });

function shiftIn(groups: Map<string, Shift>, name: string): Shift {
  const known = groups.get(name);
  if (known) return known;
  const shift = noShift();
  if (groups.size < MAX_GROUPS) groups.set(name, shift);
  return shift;
}

function mostChanged(groups: Map<string, Shift>): [string, Shift][] {
  const changed = ({ stricter, milder }: Shift): number => stricter + milder;
  return [...groups]
    .filter(([, shift]) => changed(shift) > 0)
    .sort(([, a], [, b]) => changed(b) - changed(a))
    .slice(0, MAX_ROWS);
}

/** By run, the latest last. */
type Samples = Map<string, { logged: DecisionEntry; before: Verdict; rejudged: DecisionEntry }>;

function addSample(samples: Samples, logged: DecisionEntry, before: Verdict, rejudged: DecisionEntry): void {
  const run = logged.run_id ?? logged.tool_name;
  if (samples.has(run)) return;
  samples.set(run, { logged, before, rejudged });
  if (samples.size > SAMPLES_PER_CHANGE) samples.delete(samples.keys().next().value as string);
}

interface Cell {
  before: Verdict;
  after: Verdict;
  calls: number;
  samples: Samples;
}

/** Counts how verdicts move, in memory that does not grow with the traffic. */
export class Comparison {
  private readonly total = noShift();
  private readonly byTool = new Map<string, Shift>();
  private readonly byKey = new Map<string, Shift>();
  private readonly approvals = { before: 0, after: 0 };
  private readonly cells = VERDICTS.map((before) =>
    VERDICTS.map((after): Cell => ({ before, after, calls: 0, samples: new Map() })),
  );
  private unjudged = 0;
  private firstAt?: number;
  private matched = 0;
  /** Calls that a draft matched and that keep their verdict, since something else already gave it. */
  private readonly unmoved = { calls: 0, samples: new Map() as Samples };

  constructor(private readonly draftIds: ReadonlySet<string>) {}

  /** With no `rejudged`, the call could not be judged and keeps its verdict. */
  count(logged: DecisionEntry, before: Verdict, rejudged: DecisionEntry | undefined): void {
    const after = rejudged?.verdict ?? before;
    this.firstAt ??= logged.at;
    if (!rejudged) this.unjudged++;
    for (const shift of [this.total, shiftIn(this.byTool, logged.tool_name), shiftIn(this.byKey, logged.key_id)]) {
      shift.calls++;
      if (after !== before) shift[isStricter(after, before) ? 'stricter' : 'milder']++;
    }
    // A retry joins its approval, a redemption uses it, and a second surface sees the same call.
    const isRepeat = (logged.approval_id !== undefined && !logged.approval) || logged.twin_of !== undefined;
    if (!isRepeat && before === 'pending_approval') this.approvals.before++;
    if (!isRepeat && after === 'pending_approval') this.approvals.after++;

    const cell = this.cells[VERDICTS.indexOf(before)]?.[VERDICTS.indexOf(after)] as Cell;
    cell.calls++;
    if (rejudged && after !== before) addSample(cell.samples, logged, before, rejudged);

    if (!rejudged?.matches?.some(({ rule_id }) => this.draftIds.has(rule_id))) return;
    this.matched++;
    if (after !== before) return;
    this.unmoved.calls++;
    addSample(this.unmoved.samples, logged, before, rejudged);
  }

  report(
    { workspace_id, keys }: ConfigSource,
    to: number,
  ): Omit<BacktestRecord, 'from' | 'to' | 'all_keys' | 'elapsed_ms'> {
    const cells = this.cells.flat();
    const changes = cells
      .filter(({ before, after, calls }) => before !== after && calls > 0)
      .sort((a, b) => b.calls - a.calls);
    const callsWith = (side: 'before' | 'after', verdict: Verdict): number =>
      cells.reduce((sum, cell) => sum + (cell[side] === verdict ? cell.calls : 0), 0);
    const days = Math.max(1, (to - (this.firstAt ?? to)) / DAY_MS);
    const perDay = (count: number): number => Math.round((count / days) * 100) / 100;
    const samplesOf = ({ samples }: { samples: Samples }): SampleRecord[] =>
      [...samples.values()].reverse().map(({ logged: { run_id = null, seq, at, tool_name }, before, rejudged }) => ({
        ...{ run_id, at, tool_name, before, after: rejudged.verdict },
        decision_id: idAt('dec', workspace_id, seq),
        reason: reasonOf(rejudged),
      }));
    return {
      ...this.total,
      changed: this.total.stricter + this.total.milder,
      unjudged: this.unjudged,
      verdicts: Object.fromEntries(
        VERDICTS.map((verdict) => [
          verdict,
          { before: callsWith('before', verdict), after: callsWith('after', verdict) },
        ]),
      ) as BacktestRecord['verdicts'],
      changes: changes.map(({ before, after, calls }) => ({ before, after, calls })),
      by_tool: mostChanged(this.byTool).map(([tool_name, shift]) => ({ tool_name, ...shift })),
      by_key: mostChanged(this.byKey).map(([key_id, shift]) => ({
        key_id,
        name: keys.find(({ id }) => id === key_id)?.name ?? key_id,
        ...shift,
      })),
      approvals_per_day: { before: perDay(this.approvals.before), after: perDay(this.approvals.after) },
      sample_runs: changes.flatMap(samplesOf),
      matched:
        this.draftIds.size > 0
          ? { calls: this.matched, unchanged: this.unmoved.calls, sample_runs: samplesOf(this.unmoved) }
          : undefined,
    };
  }
}
