import type { BacktestProgress, BacktestRecord, BacktestRequest } from '@/lib/contracts/backtest';
import { ApiError } from '@/lib/contracts/errors';
import { sameJson } from '@/lib/contracts/patch';
import { lookBackMs } from '@/lib/engine/backtest/look-back';
import { Rerun } from '@/lib/engine/backtest/rerun';
import type { DecisionEntry, Entry } from '@/lib/engine/model/entries';
import type { JsonObject } from '@/lib/engine/values/json-path';
import { loadConfigSource } from '@/lib/server/decision/ledger/load-config';
import type { Scope } from '@/lib/server/decision/scope';
import { createPacer } from '@/lib/server/platform/jobs/pacer';
import { Comparison } from './comparison';
import { propose } from './proposal';
import { readChunks } from './read-chunks';
import { findSpan } from './span';

const PROGRESS_EVERY_MS = 200;

export type Backtest = AsyncGenerator<{ progress: BacktestProgress } | { report: BacktestRecord }>;

/** Checks the request, so that a bad one is refused before anything is streamed. Iterating the result does the work. */
export async function prepareBacktest(scope: Scope, request: BacktestRequest, signal: AbortSignal): Promise<Backtest> {
  const startedAt = performance.now();
  const { runtime, workspaceId } = scope;
  const saved = await loadConfigSource(runtime.db, workspaceId);
  const { matchers } = await runtime.db.workspace.findUniqueOrThrow({
    where: { id: workspaceId },
    select: { matchers: true },
  });
  const { source, allKeys, draftIds, without } = propose(saved, request);
  const proposed = new Rerun(source, matchers as Record<string, number>);
  // Calls older than the last saved change are judged without the draft too, so that only its own effect is reported.
  const other = without ?? (sameJson(source, saved) ? undefined : saved);
  const baseline = other && new Rerun(other, matchers as Record<string, number>);
  const reruns = baseline ? [proposed, baseline] : [proposed];
  const span = await findSpan(
    scope,
    request.window * 1000,
    Math.max(...reruns.map(({ config }) => lookBackMs(config))),
  );
  const comparison = new Comparison(new Set(draftIds));

  const rerunsAt = ({ seq }: Entry): Rerun[] => (without || seq < span.lastConfigChange ? reruns : [proposed]);
  const isJudged = (entry: DecisionEntry): boolean => entry.seq >= span.firstJudged && entry.kind !== 'offer';

  function visit(entry: Entry, loggedArguments: string | undefined): void {
    const args = loggedArguments === undefined ? undefined : (JSON.parse(loggedArguments) as JsonObject);
    if (entry.type !== 'decision' || !isJudged(entry)) {
      for (const rerun of rerunsAt(entry)) rerun.recall(entry, args);
      return;
    }
    const [after, before] = rerunsAt(entry).map((rerun) => rerun.judge(entry, args));
    if (request.enforce_key_id === undefined || request.enforce_key_id === entry.key_id)
      comparison.count(entry, (before?.entry ?? entry).verdict, after?.unjudged ? undefined : after?.entry);
  }

  async function* run(): Backtest {
    const pace = createPacer();
    const needsArguments = (entry: DecisionEntry): boolean =>
      rerunsAt(entry).some((rerun) =>
        isJudged(entry) ? rerun.needsArguments(entry) : rerun.needsArgumentsToRecall(entry),
      );
    const events_total = span.last - span.firstRead + 1;
    let reportedAt = 0;
    for await (const { entries, argumentsAt } of readChunks(scope, span, needsArguments)) {
      if (signal.aborted || runtime.stopping.aborted)
        throw new ApiError('unavailable', 'The backtest was stopped. Run it again.');
      for (const entry of entries) visit(entry, argumentsAt.get(entry.seq));
      await pace();
      if (performance.now() - reportedAt < PROGRESS_EVERY_MS) continue;
      reportedAt = performance.now();
      yield { progress: { events_read: (entries.at(-1)?.seq ?? 0) - span.firstRead + 1, events_total } };
    }
    const { from, to } = span;
    const elapsed_ms = Math.round(performance.now() - startedAt);
    yield { report: { from, to, all_keys: allKeys, ...comparison.report(source, to), elapsed_ms } };
  }
  return run();
}
