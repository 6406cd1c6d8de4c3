import { z } from 'zod';
import { METRICS } from '@/lib/engine/anomalies/series';
import { ANOMALY_KINDS, FIXES, SEVERITIES } from '@/lib/engine/anomalies/severity';
import { jsonObject, pageOf, pageQuery, timeIn, timeOut, windowSeconds } from './common';
import { endpoint } from './endpoint';

export const FEED_STATUSES = ['open', 'acknowledged', 'snoozed', 'expected'] as const;
const STATUSES = [...FEED_STATUSES, 'withdrawn'] as const;
export type AnomalyStatus = (typeof STATUSES)[number];

export const LONGEST_SNOOZE_DAYS = 7;

const snoozeShape = { snoozed_until: timeOut.nullable(), snoozed_by: z.string().nullable() };

const anomalySchema = z.object({
  id: z.string(),
  kind: z.enum(ANOMALY_KINDS),
  severity: z.enum(SEVERITIES),
  status: z.enum(STATUSES).describe('`withdrawn`: imported history or a settled cost showed it to be normal'),
  summary: z.string(),
  tool_name: z.string(),
  from_tool: z.string().nullable(),
  destination: z.string().nullable().describe('The host that was new'),
  key: z.string().describe("The key's name and the end of its id"),
  run_id: z.string().nullable().describe('A run that took part'),
  conversation_id: z.string().nullable(),
  count: z.number().describe('Calls'),
  observed: z.number().describe('Calls, or dollars for a burn spike'),
  baseline: z.number().describe('What was expected, in the unit of `observed`; 0 unless it is a spike'),
  z_score: z.number().describe('Of the hour that stands out most; 0 unless it is a spike'),
  first_seen: timeOut,
  last_seen: timeOut,
  risky: z.boolean().describe('It involves egress or a tool of a high-risk tier'),
  imported: z.boolean(),
  suggested_fix: z.enum(FIXES),
  rule_id: z.string().nullable().describe('The rule that was saved as its fix, while it exists'),
  ...snoozeShape,
});
export type Anomaly = z.output<typeof anomalySchema>;
export type AnomalyInput = z.input<typeof anomalySchema>;

const feedQuery = pageQuery.extend({
  window: windowSeconds.prefault('24h'),
  from: timeIn.optional().describe('Where the window starts, in place of its length'),
  to: timeIn.optional().describe('Leaves out findings first seen after this'),
  status: z.enum(FEED_STATUSES).optional(),
  kind: z.enum(ANOMALY_KINDS).optional(),
});
export type FeedQuery = z.output<typeof feedQuery>;

const weekSchema = z.object({
  metric: z.enum(METRICS),
  timezone: z.string(),
  usual: z.array(z.number()).describe('Calls or dollars for each hour of the week, from Sunday 00:00'),
  learned_since: timeOut.nullable(),
});
export type UsualWeek = z.output<typeof weekSchema>;

const NOTE_ACTIONS = ['comment', 'acknowledge', 'reopen', 'snooze', 'resume', 'expect', 'fix'] as const;
export type NoteAction = (typeof NOTE_ACTIONS)[number];

const noteSchema = z.object({
  id: z.string(),
  author: z.string(),
  action: z.enum(NOTE_ACTIONS),
  text: z.string().nullable(),
  created_at: timeOut,
});

const fixSchema = z.object({
  fix: z.enum(FIXES),
  title: z.string(),
  description: z.string(),
  limit: z.number().nullable().describe('Calls or dollars'),
  warnings: z.array(z.string()).describe('Reasons why the rule would stop less than one might think'),
  rule: jsonObject.describe('As `POST /firewall/rules` takes it'),
});

const fixChoice = z.strictObject({
  fix: z.enum(FIXES).optional().describe("By default, the finding's `suggested_fix`"),
  limit: z.coerce.number<number | string>().positive().max(1e9).optional().describe('Replaces the proposed limit'),
});
export type FixChoice = z.output<typeof fixChoice>;

const snoozeBody = z.strictObject({
  until: timeIn.nullable().describe(`Clamped to ${LONGEST_SNOOZE_DAYS} days from now; null resumes`),
});

const FEED = '/api/workspace/firewall/anomalies';
const read = { method: 'GET', access: 'anomalies:read' } as const;
const triage = { method: 'POST', access: 'anomalies:triage', response: anomalySchema } as const;
const write = { method: 'POST', access: 'anomalies:write', response: anomalySchema } as const;

export const anomalyEndpoints = {
  list: endpoint({
    ...read,
    path: FEED,
    summary: 'List the findings last seen in a window, most severe first',
    query: feedQuery,
    response: pageOf(anomalySchema).extend(snoozeShape),
  }),
  baseline: endpoint({
    ...read,
    path: `${FEED}/baseline`,
    summary: "Get the workspace's usual week",
    query: z.object({ metric: z.enum(METRICS).default('calls') }),
    response: weekSchema,
  }),
  snoozeFeed: endpoint({
    ...write,
    path: `${FEED}/snooze`,
    summary: 'Snooze or resume the feed; detection goes on meanwhile',
    body: snoozeBody,
    response: z.object(snoozeShape),
  }),
  get: endpoint({ ...read, path: `${FEED}/{id}`, summary: 'Get a finding', response: anomalySchema }),
  chart: endpoint({
    ...read,
    path: `${FEED}/{id}/chart`,
    summary: "Get the hours around a finding, and its tool and key's usual week",
    response: weekSchema.extend({
      hour_of_week: z.number().describe('Where the finding began'),
      hours: z.array(z.object({ at: timeOut, observed: z.number(), expected: z.number(), spike: z.boolean() })),
    }),
  }),
  calls: endpoint({
    method: 'GET',
    access: 'events:read',
    path: `${FEED}/{id}/calls`,
    summary: "Find a finding's own calls in the event log",
    response: z.object({
      filters: z.record(z.string(), z.string().optional()).describe('For `GET /firewall/events`'),
      first_in_run: z.string().nullable().describe("The event id of the first of them in the finding's run"),
    }),
  }),
  notes: endpoint({
    ...read,
    path: `${FEED}/{id}/comments`,
    summary: "List a finding's comments and triage steps, oldest first",
    query: pageQuery,
    response: pageOf(noteSchema),
  }),
  comment: endpoint({
    ...triage,
    path: `${FEED}/{id}/comments`,
    summary: 'Comment on a finding',
    body: z.strictObject({ text: z.string().trim().min(1, 'must not be empty').max(4000) }),
    response: noteSchema,
    status: 201,
  }),
  acknowledge: endpoint({ ...triage, path: `${FEED}/{id}/acknowledge`, summary: 'Acknowledge a finding that is open' }),
  reopen: endpoint({
    ...triage,
    path: `${FEED}/{id}/reopen`,
    summary: 'Reopen a finding; undoing a snooze or an expected mark is for Developers',
  }),
  snooze: endpoint({ ...write, path: `${FEED}/{id}/snooze`, summary: 'Snooze or resume a finding', body: snoozeBody }),
  expect: endpoint({
    ...write,
    path: `${FEED}/{id}/expected`,
    summary: 'Mark a spike as expected, which teaches the baseline',
  }),
  previewFix: endpoint({
    method: 'GET',
    access: 'imports:read',
    path: `${FEED}/{id}/fix`,
    summary: 'Draft the rule that answers a finding; stores nothing',
    query: fixChoice,
    response: fixSchema,
  }),
  applyFix: endpoint({
    ...write,
    path: `${FEED}/{id}/fix`,
    summary: 'Save the rule that answers a finding, and acknowledge the finding',
    body: fixChoice,
  }),
};
