import type { Page, PageQuery } from '@/lib/contracts/common';
import { ApiError, invalidField, notFound } from '@/lib/contracts/errors';
import {
  ENCODINGS_OF,
  MAX_STREAMS,
  type NewStream,
  type StreamChanges,
  type StreamRecord,
} from '@/lib/contracts/streams';
import type { ConfigChange } from '@/lib/engine/model/entries';
import { changeConfig } from '@/lib/server/decision/ledger/change-config';
import { readHead } from '@/lib/server/decision/ledger/head';
import type { Scope } from '@/lib/server/decision/scope';
import { newId } from '@/lib/server/platform/ids';
import { toPage } from '@/lib/server/platform/paging';
import { LARGEST_BATCH } from './batch';
import { streamsWithLag } from './lag';
import { keyOf, requireStream, type StoredStream } from './stored';
import { openTarget, sealTarget } from './target';

const DEFAULTS = { events: 'all', format: 'sluice', encoding: 'json', enabled: true } as const;

function describe({
  name,
  type,
  url,
  has_token,
  header_names,
  events,
  format,
  encoding,
  enabled,
}: StoredStream): object {
  return { name, type, url, has_token, header_names, events, format, encoding, enabled };
}

function changeOf(action: string, { id, name }: StoredStream, rest: Partial<ConfigChange>): ConfigChange[] {
  return [{ action, resource: 'stream', resource_id: id, name, ...rest }];
}

function checkEncoding({ type, encoding }: Pick<StoredStream, 'type' | 'encoding'>): void {
  if (!ENCODINGS_OF[type].includes(encoding))
    throw invalidField('encoding', `must be ${ENCODINGS_OF[type].join(' or ')} when type is ${type}`);
}

export async function listStreams(
  { runtime, workspaceId }: Scope,
  { limit, cursor = '' }: PageQuery,
): Promise<Page<StreamRecord>> {
  const streams = (await streamsWithLag(runtime.pool, workspaceId)).filter(({ id }) => id > cursor);
  return toPage(streams, limit, ({ id }) => id);
}

export async function getStream({ runtime, workspaceId }: Scope, id: string): Promise<StreamRecord> {
  const found = (await streamsWithLag(runtime.pool, workspaceId)).find((stream) => stream.id === id);
  if (!found) throw notFound('stream');
  return found;
}

export async function createStream(
  scope: Scope,
  { url, token, headers, start, ...options }: NewStream,
): Promise<StreamRecord> {
  const { runtime, workspaceId: workspace_id } = scope;
  const fields = { ...DEFAULTS, ...options, workspace_id, id: newId('stm'), batch_size: LARGEST_BATCH };
  checkEncoding(fields);
  const target = sealTarget(runtime, fields, { url, token, headers });
  await changeConfig(scope, async (tx) => {
    if ((await tx.stream.count({ where: { workspace_id } })) >= MAX_STREAMS)
      throw new ApiError('unprocessable', `A workspace can have ${MAX_STREAMS} streams. Delete one first.`);
    const seq = start === 'beginning' ? 0 : (await readHead(tx, workspace_id)).seq;
    const created = (await tx.stream.create({ data: { ...fields, ...target, seq } })) as StoredStream;
    return { result: undefined, changes: changeOf('create', created, { after: describe(created) }) };
  });
  return getStream(scope, fields.id);
}

export async function updateStream(
  scope: Scope,
  id: string,
  { url, token, headers, ...options }: StreamChanges,
): Promise<StreamRecord> {
  const { runtime, workspaceId: workspace_id } = scope;
  await changeConfig(scope, async (tx) => {
    const before = await requireStream(tx, { workspace_id, id });
    const stored = openTarget(runtime, before);
    const target = sealTarget(runtime, before, { url: url ?? stored.url, token, headers }, stored);
    // The change may be the mend, so it is tried at once.
    const data = { ...options, ...target, next_attempt_at: null };
    const after = (await tx.stream.update({ where: { workspace_id_id: keyOf(before) }, data })) as StoredStream;
    checkEncoding(after);
    const hearsLess =
      !after.enabled ||
      openTarget(runtime, after).url !== stored.url ||
      (before.events === 'all' && after.events !== 'all');
    const change = { before: describe(before), after: describe(after), weakens: before.enabled && hearsLess };
    return { result: undefined, changes: changeOf('update', after, change) };
  });
  return getStream(scope, id);
}

export function deleteStream(scope: Scope, id: string): Promise<void> {
  return changeConfig(scope, async (tx) => {
    const stream = await requireStream(tx, { workspace_id: scope.workspaceId, id });
    await tx.stream.deleteMany({ where: keyOf(stream) });
    return {
      result: undefined,
      changes: changeOf('delete', stream, { before: describe(stream), weakens: stream.enabled }),
    };
  });
}
