import { DAY_MS, HOUR_MS } from '@/lib/engine/model/units';
import { followLog } from '@/lib/server/decision/ledger/follow';
import type { Runtime } from '@/lib/server/decision/runtime';
import type { NotificationChannel } from '@/lib/server/platform/db/generated/client';
import type { Job } from '@/lib/server/platform/jobs/job';
import { takeTurns } from '@/lib/server/platform/jobs/turns';
import { deliver } from './deliver';
import { fillOutbox } from './outbox';

const POLL_MS = 1000;
const BATCH = 20;
const KEEP_DAYS = 30;

function channelsWithWork({ db }: Runtime): Promise<NotificationChannel[]> {
  return db.$queryRaw`
    SELECT * FROM notification_channels c
    WHERE enabled AND EXISTS (
      SELECT FROM notification_deliveries d
      WHERE d.workspace_id = c.workspace_id AND d.channel_id = c.id AND d.next_attempt_at <= ${new Date()}
    )`;
}

/** Oldest first. A failure ends the turn, so a receiver in trouble gets one request a second at most. */
async function drain(runtime: Runtime, channel: NotificationChannel, signal: AbortSignal): Promise<void> {
  const where = { workspace_id: channel.workspace_id, channel_id: channel.id, next_attempt_at: { lte: new Date() } };
  for (const due of await runtime.db.notificationDelivery.findMany({ where, orderBy: { id: 'asc' }, take: BATCH })) {
    if (signal.aborted || (await deliver(runtime, channel, due))?.state !== 'delivered') return;
  }
}

function sendDue(runtime: Runtime, signal: AbortSignal): Promise<void> {
  return takeTurns(signal, {
    everyMs: POLL_MS,
    due: () => channelsWithWork(runtime),
    work: (channel) => drain(runtime, channel, signal),
    onError: (err) => runtime.logger.error({ err }, 'a notification could not be sent'),
  });
}

export const notificationJobs: Job<Runtime>[] = [
  {
    name: 'notification-outbox',
    everyMs: POLL_MS,
    run: (runtime) =>
      followLog(runtime, 'notifications', (tx, workspaceId, entries) =>
        fillOutbox(tx, runtime.env.publicUrl, workspaceId, entries),
      ),
  },
  { name: 'notification-delivery', everyMs: POLL_MS, run: sendDue },
  {
    name: 'notification-pruning',
    everyMs: HOUR_MS,
    run: ({ db }) =>
      db.notificationDelivery.deleteMany({ where: { created_at: { lt: new Date(Date.now() - KEEP_DAYS * DAY_MS) } } }),
  },
];
