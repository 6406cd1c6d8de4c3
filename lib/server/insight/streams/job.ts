import type { Runtime } from '@/lib/server/decision/runtime';
import { query } from '@/lib/server/decision/ledger/sql';
import type { Job } from '@/lib/server/platform/jobs/job';
import { createPacer } from '@/lib/server/platform/jobs/pacer';
import { takeTurns } from '@/lib/server/platform/jobs/turns';
import { SEND_TIMEOUT_MS } from '@/lib/server/platform/outbound/post';
import { nextBatch } from './batch';
import { afterFailure, progressOf } from './progress';
import { send } from './send';
import { keyOf, type StoredStream, type StreamKey } from './stored';

const POLL_MS = 500;
const LEASE_MS = SEND_TIMEOUT_MS + 5000;

/** `$1` is the time. One that lies further ahead than Sluice ever sets was written before the clock was set back. */
const IS_DUE = `enabled
  AND (leased_until IS NULL OR leased_until NOT BETWEEN $1 AND $1::timestamptz + interval '1 minute')
  AND (next_attempt_at IS NULL OR next_attempt_at NOT BETWEEN $1 AND $1::timestamptz + interval '6 minutes')
  AND seq < (SELECT seq FROM log_heads head WHERE head.workspace_id = streams.workspace_id)`;

const LEASE = `UPDATE streams SET leased_until = $2 WHERE workspace_id = $3 AND id = $4 AND ${IS_DUE} RETURNING *`;

/**
 * Sends one batch, and says whether to go on at once. The job runs on one replica, and the lease keeps a second from
 * sending while the job changes hands. No transaction or connection is held during the request.
 */
async function sendNext(runtime: Runtime, { workspace_id, id }: StreamKey): Promise<boolean> {
  const leased_until = new Date(Date.now() + LEASE_MS);
  const [stream] = await query<StoredStream>(runtime.pool, LEASE, [new Date(), leased_until, workspace_id, id]);
  if (!stream) return false;
  const save = (progress: object): Promise<unknown> =>
    runtime.db.stream.updateMany({
      where: { ...keyOf(stream), leased_until },
      data: { ...progress, leased_until: null },
    });
  try {
    const batch = await nextBatch(runtime, stream);
    const outcome = batch?.items.length ? await send(runtime, stream, batch.items) : {};
    await save(batch ? progressOf(stream, batch, outcome, Date.now()) : {});
    if (outcome.error && stream.failures === 0)
      runtime.logger.warn({ stream: id, error: outcome.error }, 'a stream is failing');
    return batch?.hasMore ?? false;
  } catch (error) {
    await save(
      afterFailure(stream, { error: "Sluice could not prepare the events. The server's log says why." }, Date.now()),
    );
    throw error;
  }
}

/** A stream that has caught up waits for the next poll, so that a busy log goes in batches and not entry by entry. */
async function drain(runtime: Runtime, stream: StreamKey, signal: AbortSignal): Promise<void> {
  const pace = createPacer();
  while (!signal.aborted && (await sendNext(runtime, stream))) await pace();
}

export const streamsJob: Job<Runtime> = {
  name: 'streams',
  everyMs: POLL_MS,
  run: (runtime, signal) =>
    takeTurns(signal, {
      everyMs: POLL_MS,
      due: () => query<StreamKey>(runtime.pool, `SELECT workspace_id, id FROM streams WHERE ${IS_DUE}`, [new Date()]),
      work: (stream) => drain(runtime, stream, signal),
      onError: (err) => runtime.logger.error({ err }, 'a stream could not be sent'),
    }),
};
