import { Webhook } from 'standardwebhooks';
import type { Notification } from '@/lib/contracts/notifications';
import type { Runtime } from '@/lib/server/decision/runtime';
import type { NotificationChannel } from '@/lib/server/platform/db/generated/client';
import { describeFailure } from '@/lib/server/platform/outbound/describe-failure';
import { type Attempt, post } from '@/lib/server/platform/outbound/post';
import { type Destination, openDestination } from './destination';
import { toSlackMessage } from './slack';

function signatureHeaders({ secret, previous }: Destination, id: string, body: string): Record<string, string> {
  if (!secret) return {};
  const now = new Date();
  const secrets = previous && previous.until > now.getTime() ? [secret, previous.secret] : [secret];
  return {
    'webhook-id': id,
    'webhook-timestamp': String(Math.floor(now.getTime() / 1000)),
    'webhook-signature': secrets.map((key) => new Webhook(key).sign(id, now, body)).join(' '),
  };
}

/** Never rejects. */
export async function send(
  runtime: Runtime,
  channel: NotificationChannel,
  id: string,
  notification: Notification,
): Promise<Attempt> {
  try {
    const destination = openDestination(runtime.keyring, channel);
    const body = JSON.stringify(channel.type === 'slack' ? toSlackMessage(notification) : notification);
    const headers = { 'content-type': 'application/json', ...signatureHeaders(destination, id, body) };
    return await post(runtime, destination.url, headers, body);
  } catch (error) {
    return { error: describeFailure(error) };
  }
}
