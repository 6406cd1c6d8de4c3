import type { Notification } from '@/lib/contracts/notifications';
import { changeConfig } from '@/lib/server/decision/ledger/change-config';
import type { Runtime } from '@/lib/server/decision/runtime';
import type { NotificationChannel, NotificationDelivery } from '@/lib/server/platform/db/generated/client';
import { type Attempt, SEND_TIMEOUT_MS } from '@/lib/server/platform/outbound/post';
import { send } from './send';

/** The first retries come quickly, since an approval lapses in minutes. In all they cover about two days. */
const RETRY_SECONDS = [5, 30, 120, 600, 1800, 7200, 18_000, 36_000, 86_400];
const MAX_RETRY_AFTER_SECONDS = 3600;
const GONE = 410;

/** What is sent. A summary's row holds the first of the notifications that it stands for. */
export function notificationOf({ notification, summarised: count }: NotificationDelivery): Notification {
  const first = notification as Notification;
  if (count === null) return first;
  const { workspace_id, url, rule_id } = first.data;
  const summary = `${count} more like this ${count === 1 ? 'was' : 'were'} not sent singly: ${first.data.summary}`;
  return {
    ...first,
    type: 'notifications.summarised',
    data: { workspace_id, summary, url, event: first.type, count, rule_id },
  };
}

function nextAttemptAt(
  { notification, attempts }: NotificationDelivery,
  { status, retryAfterSeconds = 0 }: Attempt,
): Date | null {
  const seconds = RETRY_SECONDS[attempts - 1];
  if (seconds === undefined || status === GONE || (notification as Notification).type === 'channel.test') return null;
  return new Date(Date.now() + Math.max(seconds, Math.min(retryAfterSeconds, MAX_RETRY_AFTER_SECONDS)) * 1000);
}

async function turnOff(runtime: Runtime, { workspace_id, id, name, destination }: NotificationChannel): Promise<void> {
  await changeConfig({ runtime, workspaceId: workspace_id, actor: { email: 'sluice' } }, async (tx) => {
    const data = { enabled: false, disabled_reason: 'The receiver answered HTTP 410: it wants no more messages.' };
    const { count } = await tx.notificationChannel.updateMany({
      where: { workspace_id, id, destination, enabled: true },
      data,
    });
    const change = {
      action: 'disable',
      resource: 'notification_channel',
      resource_id: id,
      name,
      after: data,
      weakens: true,
    };
    return { result: undefined, changes: count > 0 ? [change] : [] };
  });
}

/** Makes one attempt and records it. Gives undefined if another attempt got there first, or the channel is gone. */
export async function deliver(
  runtime: Runtime,
  channel: NotificationChannel,
  due: NotificationDelivery,
): Promise<NotificationDelivery | undefined> {
  const deliveries = runtime.db.notificationDelivery;
  const { workspace_id, id, attempts } = due;
  // Should the server die while sending, the delivery comes due again by itself.
  const [claimed] = await deliveries.updateManyAndReturn({
    where: { workspace_id, id, attempts },
    data: {
      state: 'pending',
      attempts: attempts + 1,
      last_attempt_at: new Date(),
      next_attempt_at: new Date(Date.now() + 2 * SEND_TIMEOUT_MS),
    },
  });
  if (!claimed) return undefined;
  const attempt = await send(runtime, channel, id, notificationOf(claimed));
  const next_attempt_at = attempt.error ? nextAttemptAt(claimed, attempt) : null;
  const failure = next_attempt_at ? 'pending' : 'failed';
  const [recorded] = await deliveries.updateManyAndReturn({
    where: { workspace_id, id },
    data: {
      state: attempt.error ? failure : 'delivered',
      next_attempt_at,
      last_status: attempt.status ?? null,
      last_error: attempt.error ?? null,
    },
  });
  if (attempt.status === GONE) await turnOff(runtime, channel);
  return recorded;
}
