import { eventSchema, type LogEvent } from '@/lib/contracts/event';
import type { EventFilters } from '@/lib/contracts/events';
import { nameWithPeriod } from '@/lib/contracts/evidence';
import { readHead } from '@/lib/server/decision/ledger/head';
import { catchUp } from '@/lib/server/decision/projections/catch-up';
import { noteAccess } from '@/lib/server/decision/note-access';
import type { Scope } from '@/lib/server/decision/scope';
import { pageOfEvents, searchOf } from '@/lib/server/insight/events/search';
import type { Reply } from '@/lib/server/platform/http/message';
import { createPacer } from '@/lib/server/platform/jobs/pacer';
import { csvRows, download } from './download';

const CHUNK = 500;

const COLUMNS = [
  ...[
    'id',
    'at',
    'type',
    'surface',
    'tool_name',
    'verdict',
    'shadow_verdict',
    'reason_code',
    'reason',
    'summary',
    'rule_ids',
  ],
  ...[
    'tenant_id',
    'user_id',
    'service_account',
    'team',
    'key_id',
    'key_name',
    'agent_id',
    'agent_version',
    'prompt_version',
  ],
  ...[
    'model',
    'run_id',
    'conversation_id',
    'call_id',
    'risk_tier',
    'data_classification',
    'registry_version',
    'schema_hash',
  ],
  ...['server_url', 'execution_type', 'destinations', 'args_digest', 'arguments_preview', 'bypassed', 'cost_usd'],
  ...['approval.id', 'approval.state', 'approval.by', 'approval.at', 'approval.approved_digest'],
  ...['result.outcome', 'result.error', 'result.latency_ms', 'result.retries', 'result.rollback_ref'],
  ...['result.usage.input_tokens', 'result.usage.output_tokens', 'ran_anyway'],
];

function toCsv(events: LogEvent[], isFirst: boolean): string {
  const rows = events.map((event) => ({
    ...event,
    rule_ids: event.matches?.map(({ rule_id }) => rule_id).join(' '),
    destinations: event.destinations?.join(' '),
  }));
  return csvRows(rows, COLUMNS, isFirst);
}

export async function exportEvents(scope: Scope, format: 'jsonl' | 'csv', filters: EventFilters): Promise<Reply> {
  const { runtime, workspaceId } = scope;
  const search = await searchOf(scope, filters);
  await noteAccess(scope, 'export_events', 'exported events', { format, filters });
  const before = (await readHead(runtime.pool, workspaceId)).seq + 1;
  await catchUp(runtime, workspaceId);

  async function* chunks(): AsyncGenerator<string> {
    const pace = createPacer();
    for (let cursor: string | null | undefined; cursor !== null; await pace()) {
      const page = await pageOfEvents(scope, { ...search, before, limit: CHUNK, oldestFirst: true }, cursor);
      const events = page.items.map((item) => eventSchema.parse(item));
      yield format === 'csv'
        ? toCsv(events, cursor === undefined)
        : events.map((event) => `${JSON.stringify(event)}\n`).join('');
      cursor = page.next_cursor;
    }
  }
  return download(nameWithPeriod('sluice-events', filters), format, chunks());
}
