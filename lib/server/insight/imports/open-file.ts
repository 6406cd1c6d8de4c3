import { ApiError, invalidField } from '@/lib/contracts/errors';
import type { ImportOptions } from '@/lib/contracts/imports';
import { WallClock } from '@/lib/engine/anomalies/wall-clock';
import type { Scope } from '@/lib/server/decision/scope';
import { readSession } from '@/lib/server/insight/anomalies/detection/session';
import { Columns } from './columns';
import { badFile } from './line-error';
import { parseCall, type PastCall } from './parse-call';
import { TimeReader } from './parse-time';
import { readRecords } from './read-records';

export interface OpenFile {
  /** Fills as the calls are read. */
  columns: Columns;
  calls: AsyncGenerator<PastCall>;
}

async function clockFor({ runtime, workspaceId }: Scope, timezone: string | undefined): Promise<WallClock> {
  if (!timezone) return (await readSession(runtime.db, workspaceId)).clock;
  try {
    return new WallClock(timezone);
  } catch {
    throw invalidField('timezone', 'must be an IANA time zone, such as Europe/Warsaw');
  }
}

async function* whole(body: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  try {
    yield* body;
  } catch (error) {
    throw error instanceof ApiError ? error : badFile('the connection closed before all of it arrived');
  }
}

/** The one reading of a file, which its preview and its import share. */
export async function openFile(
  scope: Scope,
  body: AsyncIterable<Uint8Array>,
  options: ImportOptions,
): Promise<OpenFile> {
  const times = new TimeReader(await clockFor(scope, options.timezone), options);
  const columns = new Columns(options);
  async function* calls(): AsyncGenerator<PastCall> {
    let isEmpty = true;
    for await (const record of readRecords(whole(body), columns)) {
      const call = parseCall(record, times, scope.runtime.keyring);
      call.key_name ||= options.key_name ?? '';
      isEmpty = false;
      yield call;
    }
    if (isEmpty) throw badFile('has a header and no calls');
    columns.assertChosenExist();
  }
  return { columns, calls: calls() };
}
