import { z } from 'zod';
import { identifier, pageOf, pageQuery, timeOut } from './common';
import { endpoint } from './endpoint';

export const MAX_CHANNELS = 50;

export const NOTIFICATION_EVENTS = [
  'approval.requested',
  'approval.decided',
  'protection.weakened',
  'anomaly.detected',
  'sequence.matched',
  'mcp_tool.changed',
] as const;
export type NotificationEvent = (typeof NOTIFICATION_EVENTS)[number];

const channelType = z.enum(['webhook', 'slack']);
export type ChannelType = z.output<typeof channelType>;

const events = z.array(z.enum(NOTIFICATION_EVENTS)).max(NOTIFICATION_EVENTS.length);

const newChannelSchema = z.strictObject({
  name: z.string().trim().min(1).max(100).describe('What a rule or tool gives as its approval `channel`'),
  type: channelType,
  url: z.string().trim().min(1).max(2048),
  events: events.optional().describe('All of them, unless given'),
  enabled: z.boolean().optional(),
});
export type NewChannel = z.output<typeof newChannelSchema>;

const channelChangesSchema = newChannelSchema.omit({ type: true }).partial();
export type ChannelChanges = z.output<typeof channelChangesSchema>;

const notificationSchema = z.object({
  type: z.enum([...NOTIFICATION_EVENTS, 'notifications.summarised', 'channel.test']),
  timestamp: z.string(),
  data: z.object({ workspace_id: z.string(), summary: z.string(), url: z.string() }).loose(),
});
export type Notification = z.output<typeof notificationSchema>;

export const NOTIFICATION_TITLES: Record<Notification['type'], string> = {
  'approval.requested': 'Approval needed',
  'approval.decided': 'Approval decided',
  'protection.weakened': 'Protection weakened',
  'anomaly.detected': 'Severe anomaly',
  'sequence.matched': 'Sequence matched',
  'mcp_tool.changed': 'MCP tool changed',
  'notifications.summarised': 'More of the same',
  'channel.test': 'Test message',
};

const deliveryState = z.enum(['pending', 'delivered', 'failed']);

const deliverySchema = z.object({
  id: z.string().describe('Sent as `webhook-id`, the same on every attempt'),
  channel_id: z.string(),
  notification: notificationSchema,
  state: deliveryState,
  attempts: z.number(),
  next_attempt_at: timeOut.nullable(),
  last_attempt_at: timeOut.nullable(),
  last_status: z.number().nullable(),
  last_error: z.string().nullable(),
  created_at: timeOut,
});
export type DeliveryView = z.output<typeof deliverySchema>;
export type DeliveryInput = z.input<typeof deliverySchema>;

const channelSchema = z.object({
  id: z.string(),
  name: z.string(),
  type: channelType,
  origin: z.string().describe('The rest of the URL is never shown again'),
  events,
  enabled: z.boolean(),
  disabled_reason: z.string().nullable(),
  created_at: timeOut,
});
export type ChannelView = z.output<typeof channelSchema>;
export type ChannelInput = z.input<typeof channelSchema>;

const withSecret = channelSchema.extend({
  secret: z.string().optional().describe("A webhook's signing secret, shown once"),
});

const deliveryQuery = pageQuery.extend({ channel_id: identifier.optional(), state: deliveryState.optional() });
export type DeliveryQuery = z.output<typeof deliveryQuery>;

const CHANNELS = '/api/workspace/notifications/channels';
const DELIVERIES = '/api/workspace/notifications/deliveries';
const read = { method: 'GET', access: 'notifications:read' } as const;
const act = { method: 'POST', access: 'notifications:write' } as const;

export const notificationEndpoints = {
  list: endpoint({
    ...read,
    path: CHANNELS,
    summary: 'List notification channels',
    query: pageQuery,
    response: pageOf(channelSchema),
  }),
  create: endpoint({
    ...act,
    path: CHANNELS,
    summary: 'Add a webhook or Slack channel',
    body: newChannelSchema,
    response: withSecret,
    status: 201,
  }),
  get: endpoint({ ...read, path: `${CHANNELS}/{id}`, summary: 'Get a channel', response: channelSchema }),
  update: endpoint({
    ...act,
    method: 'PATCH',
    path: `${CHANNELS}/{id}`,
    summary: 'Change a channel',
    body: channelChangesSchema,
    response: channelSchema,
  }),
  remove: endpoint({
    ...act,
    method: 'DELETE',
    path: `${CHANNELS}/{id}`,
    summary: 'Remove a channel and its delivery log',
  }),
  rotateSecret: endpoint({
    ...act,
    path: `${CHANNELS}/{id}/rotate_secret`,
    summary: "Replace a webhook's signing secret; the old one signs too for a day",
    response: withSecret,
  }),
  test: endpoint({
    ...act,
    path: `${CHANNELS}/{id}/test`,
    summary: 'Send a test message now',
    response: deliverySchema,
  }),
  deliveries: endpoint({
    method: 'GET',
    access: 'audit:read',
    path: DELIVERIES,
    summary: 'The delivery log, newest first',
    query: deliveryQuery,
    response: pageOf(deliverySchema),
  }),
  resend: endpoint({
    ...act,
    path: `${DELIVERIES}/{id}/resend`,
    summary: 'Send a notification again now',
    response: deliverySchema,
  }),
};
