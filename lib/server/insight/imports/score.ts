import { createMemory, openStream } from '@/lib/engine/anomalies/stream';
import { Tally } from '@/lib/engine/anomalies/tally';
import { loadConfigSource } from '@/lib/server/decision/ledger/load-config';
import type { Runtime } from '@/lib/server/decision/runtime';
import { recordHosts } from '@/lib/server/insight/anomalies/detection/hosts';
import { addHours } from '@/lib/server/insight/anomalies/detection/hours';
import { findKeysByName, unclaimedKeyId } from '@/lib/server/insight/anomalies/detection/imported-keys';
import { recordLoops } from '@/lib/server/insight/anomalies/detection/loops';
import { recordPaths } from '@/lib/server/insight/anomalies/detection/paths';
import type { Session } from '@/lib/server/insight/anomalies/detection/session';
import { markStale, rescoreStale } from '@/lib/server/insight/anomalies/detection/stale-series';
import { noteImportedHours } from './imported-hours';
import { createObserver } from './observe';
import type { PastCall } from './parse-call';
import { BEFORE_ALL, type ImportRef, readCalls } from './stored-calls';
import { takeTurns } from './turns';

const CALLS_AT_ONCE = 4000;
const MEMORY_BYTES = 4 * 1024 * 1024;

/**
 * Puts an accepted import through the detectors, in time order and in short transactions. Each chunk counts once,
 * whoever gets to it first, so after a crash this simply runs again.
 */
export async function scoreImport(runtime: Runtime, ref: ImportRef, signal: AbortSignal): Promise<void> {
  const { db } = runtime;
  const inTurn = takeTurns(runtime, ref, signal);
  const stream = openStream(createMemory(MEMORY_BYTES));
  const observe = createObserver((await loadConfigSource(db, ref.workspace_id)).tools);

  async function scoreChunk(session: Session, calls: PastCall[], scored: number): Promise<void> {
    const keyIdOf = await findKeysByName(
      session.tx,
      ref.workspace_id,
      calls.map(({ key_name }) => key_name),
    );
    const tally = new Tally(stream, session.clock);
    for (const call of calls) observe(tally, call, keyIdOf(call.key_name) ?? unclaimedKeyId(call.key_name));
    const claimed = await session.tx.import.updateMany({
      where: { ...ref, scored },
      data: { scored: scored + calls.length },
    });
    if (claimed.count === 0) return;
    const hours = tally.hours();
    await addHours(session, hours);
    await noteImportedHours(session, hours);
    await markStale(session, hours);
    await recordLoops(session, tally.loops);
    await recordPaths(session, stream, tally.paths);
    await recordHosts(session, stream, tally.visits);
  }

  let calls = await readCalls(runtime, ref, BEFORE_ALL, CALLS_AT_ONCE);
  for (let scored = 0, last = calls.at(-1); last; last = calls.at(-1)) {
    const [next] = await Promise.all([
      readCalls(runtime, ref, [last.at, last.line], CALLS_AT_ONCE),
      inTurn((session) => scoreChunk(session, calls, scored)),
    ]);
    scored += calls.length;
    calls = next;
  }
  while (await inTurn(rescoreStale));
  await db.import.updateMany({ where: { ...ref, state: 'scoring' }, data: { state: 'done' } });
}
