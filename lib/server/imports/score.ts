import { isRisky } from '@/lib/engine/anomalies/log-entries';
import { RecentMap } from '@/lib/engine/anomalies/recent-map';
import { createMemory, openStream } from '@/lib/engine/anomalies/stream';
import { Tally } from '@/lib/engine/anomalies/tally';
import { compileConfig } from '@/lib/engine/config';
import type { KeyOptions } from '@/lib/engine/config-types';
import { toMicros } from '@/lib/engine/units';
import { addHours } from '@/lib/server/anomalies/detection/hours';
import { unclaimedKeyId } from '@/lib/server/anomalies/detection/imported-keys';
import { recordLoops } from '@/lib/server/anomalies/detection/loops';
import { recordPaths } from '@/lib/server/anomalies/detection/paths';
import { lockSession, type Session } from '@/lib/server/anomalies/detection/session';
import { markStale, rescoreStale } from '@/lib/server/anomalies/detection/stale-series';
import { createPacer } from '@/lib/server/jobs/pacer';
import { loadConfigSource } from '@/lib/server/ledger/load-config';
import type { Runtime } from '@/lib/server/runtime';
import type { PastCall } from './parse-call';
import { BEFORE_ALL, type ImportRef, readCalls } from './stored-calls';

const CALLS_AT_ONCE = 4000;
const RUN_MEMORY_BYTES = 12 * 1024 * 1024;

/** Of several keys with one name, the newest that is not revoked takes the history. */
async function keyIdsByName({ tx, workspaceId }: Session, calls: PastCall[]): Promise<Map<string, string>> {
  const keys = await tx.agentKey.findMany({
    where: { workspace_id: workspaceId, name: { in: [...new Set(calls.map(({ key_name }) => key_name))] } },
    orderBy: [{ revoked_at: { sort: 'asc', nulls: 'last' } }, { id: 'asc' }],
    select: { id: true, name: true, options: true },
  });
  return new Map(keys.map(({ id, name, options }) => [name, (options as KeyOptions).lineage_id ?? id]));
}

/**
 * Puts an accepted import through the detectors, in time order and in short transactions. Each chunk counts once,
 * whoever gets to it first, so after a crash this simply runs again.
 */
export async function scoreImport(runtime: Runtime, ref: ImportRef, signal: AbortSignal): Promise<void> {
  const { db } = runtime;
  const pace = createPacer();
  const stream = openStream(createMemory());
  const lastTools = new RecentMap<string>(RUN_MEMORY_BYTES);
  const config = compileConfig(await loadConfigSource(db, ref.workspace_id));

  async function scoreChunk(session: Session, calls: PastCall[], scored: number): Promise<void> {
    const keyIds = await keyIdsByName(session, calls);
    const tally = new Tally(stream, session.clock);
    for (const { at, key_name, run_id, conversation_id, args_digest, ...call } of calls) {
      const tool = config.findTool(call.tool_name);
      const tool_name = tool?.tool_id ?? call.tool_name;
      const previous = run_id === null ? undefined : lastTools.get(run_id);
      if (run_id !== null) lastTools.set(run_id, tool_name);
      tally.addCall(
        {
          ...{ at, tool_name, run_id, conversation_id, args_digest },
          key_id: keyIds.get(key_name) ?? unclaimedKeyId(key_name),
          from_tool: previous === tool_name ? null : (previous ?? null),
          risky: isRisky({ egress: call.egress || tool?.egress, risk_tier: tool?.risk_tier }),
          registered: tool !== undefined,
        },
        Math.max(call.cost_micros, toMicros(tool?.cost_per_call_usd ?? 0)),
      );
    }
    const claimed = await session.tx.import.updateMany({
      where: { ...ref, scored },
      data: { scored: scored + calls.length },
    });
    if (claimed.count === 0) return;
    const hours = tally.hours().map((hour) => ({ ...hour, imported: true }));
    await addHours(session, hours);
    await markStale(session, hours);
    await recordLoops(session, tally.loops, true);
    await recordPaths(session, stream, tally.paths, true);
  }

  async function inTurn<Result>(work: (session: Session) => Promise<Result>): Promise<Result> {
    await pace();
    signal.throwIfAborted();
    return db.$transaction(async (tx) => work(await lockSession(tx, ref.workspace_id)));
  }

  for (let scored = 0, after = BEFORE_ALL; ;) {
    const calls = await readCalls(runtime, ref, after, CALLS_AT_ONCE);
    const last = calls.at(-1);
    if (!last) break;
    await inTurn((session) => scoreChunk(session, calls, scored));
    scored += calls.length;
    after = [last.at, last.line];
  }
  while (await inTurn(rescoreStale)) await db.import.updateMany({ where: ref, data: { updated_at: new Date() } });
  await db.import.updateMany({ where: ref, data: { state: 'done' } });
}
