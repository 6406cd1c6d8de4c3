import type { ResponseInputOf } from '@/lib/contracts/endpoint';
import { ApiError } from '@/lib/contracts/errors';
import type { importEndpoints, ImportOptions } from '@/lib/contracts/imports';
import { toUsd } from '@/lib/engine/model/units';
import type { Scope } from '@/lib/server/decision/scope';
import { findKeysByName } from '@/lib/server/insight/anomalies/detection/imported-keys';
import { openFile } from './open-file';
import type { PastCall } from './parse-call';

type Preview = ResponseInputOf<typeof importEndpoints.preview>;

const CALLS_CHECKED = 100;
const CALLS_SHOWN = 5;

export function toImportedCall(call: PastCall): Preview['calls'][number] & { at: number } {
  return { ...call, imported: true, key_name: call.key_name || null, cost_usd: toUsd(call.cost_micros) };
}

/** A fault is part of the answer, since choosing other columns may mend it. */
export async function previewImport(
  scope: Scope,
  body: AsyncIterable<Uint8Array>,
  options: ImportOptions,
): Promise<Preview> {
  const { columns, calls } = await openFile(scope, body, options);
  const read: PastCall[] = [];
  let problem: string | null = null;
  try {
    for await (const call of calls) if (read.push(call) === CALLS_CHECKED) break;
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    problem = error.message;
  }
  const keyNames = [...new Set(read.map(({ key_name }) => key_name))].filter(Boolean);
  const keyIdOf = await findKeysByName(scope.runtime.db, scope.workspaceId, keyNames);
  return {
    columns: [...columns.names],
    mapping: columns.mapping,
    calls: read.slice(0, CALLS_SHOWN).map(toImportedCall),
    unmatched_key_names: keyNames.filter((name) => !keyIdOf(name)),
    problem,
  };
}
