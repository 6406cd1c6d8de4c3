import type { Page } from '@/lib/contracts/common';
import { invalidField } from '@/lib/contracts/errors';
import type { EventType, LogEventRecord } from '@/lib/contracts/event';
import type { EventFilters } from '@/lib/contracts/events';
import { seqOf } from '@/lib/engine/model/entry-id';
import { hostOf } from '@/lib/engine/values/hosts';
import { findEntries, type Search } from '@/lib/server/decision/projections/find-entries';
import { term, type TermField } from '@/lib/server/decision/projections/terms';
import { withWords } from '@/lib/server/insight/argument-search/word-filter';
import { positionInCursor, toPage } from '@/lib/server/platform/paging';
import { findToolsByName } from '@/lib/server/policy/tools/names';
import { presentEntries, type Reader } from './present';

type Bounds = Pick<EventFilters, 'from' | 'to'>;

/** No log reaches outside 1970 to 2200, so a wider range is narrowed to that. */
const LATEST = Date.UTC(2200, 0);
const clamp = (time: Date | undefined): number | undefined => time && Math.min(LATEST, Math.max(0, time.getTime()));

export function timeBounds({ from, to }: Bounds): Pick<Search, 'from' | 'to'> {
  if (from && to && to < from) throw invalidField('to', 'must not be earlier than from');
  return { from: clamp(from), to: clamp(to) };
}

/** Offers would drown the calls, so by default they show only to someone who asks about a surface or a rule. */
export function typesOf({ type, surface, rule_id }: EventFilters): EventType[] {
  return type ?? ['decision', 'model_call', 'anomaly', ...(surface || rule_id ? (['offer'] as const) : [])];
}

/** The log has a tool's id, but has the name as it was sent from before the tool was registered. */
export async function loggedNames({ runtime, workspaceId }: Reader, name: string): Promise<string[]> {
  const id = (await findToolsByName(runtime.db, workspaceId, [name])).get(name)?.tool_id ?? name;
  return id === name ? [name] : [name, id];
}

export async function searchOf(reader: Reader, filters: EventFilters): Promise<Omit<Search, 'limit'>> {
  const { from, to, destination, q, ...named } = filters;
  const wanted: Partial<Record<TermField, string | string[]>> = {
    ...named,
    tool_name: named.tool_name && (await loggedNames(reader, named.tool_name)),
    destination: destination && hostOf(destination),
    type: typesOf(filters).map((type) => (type === 'decision' ? 'tool_call' : type)),
  };
  const terms = Object.entries(wanted).flatMap(([field, values]) =>
    values ? [[...new Set([values].flat())].map((value) => term(field as TermField, value))] : [],
  );
  const narrowing = q === undefined ? undefined : await withWords(reader.runtime, reader.workspaceId, q);
  return { terms, narrowing, ...timeBounds({ from, to }) };
}

export function positionOfEvent({ workspaceId }: Reader, field: string, id: string | undefined): number | undefined {
  if (id === undefined) return undefined;
  const seq = seqOf(workspaceId, id);
  if (seq === undefined) throw invalidField(field, 'must be the id of an event in this workspace');
  return seq;
}

/** A cursor is a log position, so pages stay exact while new events arrive. */
export async function pageOfEvents(
  reader: Reader,
  search: Search,
  cursor: string | undefined,
): Promise<Page<LogEventRecord>> {
  const position = positionInCursor(cursor);
  const resumed = position === undefined ? {} : { [search.oldestFirst ? 'after' : 'before']: position };
  const found = await findEntries(reader.runtime.pool, reader.workspaceId, {
    ...search,
    ...resumed,
    limit: search.limit + 1,
  });
  const { items, next_cursor } = toPage(found, search.limit, ({ seq }) => String(seq));
  return { items: await presentEntries(reader, items), next_cursor };
}
