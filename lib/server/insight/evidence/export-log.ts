import { createHash } from 'node:crypto';
import { notFound } from '@/lib/contracts/errors';
import { eventSchema } from '@/lib/contracts/event';
import { nameWithPeriod } from '@/lib/contracts/evidence';
import type { Entry } from '@/lib/engine/model/entries';
import { entryId } from '@/lib/engine/model/entry-id';
import { readHead } from '@/lib/server/decision/ledger/head';
import { rangesBetween, readPayloads, seqAtTime } from '@/lib/server/decision/ledger/read';
import { catchUp } from '@/lib/server/decision/projections/catch-up';
import { findSeqs } from '@/lib/server/decision/projections/find-entries';
import { term } from '@/lib/server/decision/projections/terms';
import { noteAccess } from '@/lib/server/decision/note-access';
import type { Scope } from '@/lib/server/decision/scope';
import { publicKeys, signClaims } from '@/lib/server/decision/signing/signing-keys';
import { presentEntries } from '@/lib/server/insight/events/present';
import type { Reply } from '@/lib/server/platform/http/message';
import { createPacer } from '@/lib/server/platform/jobs/pacer';
import { checkpointsBetween } from './checkpoints';
import { download } from './download';
import { EXPORT_FORMAT, type ExportHeader } from './export-format';
import { keptChanges } from './kept-changes';
import { type Row, rowsAt, rowsBetween } from './rows';
import { type Link, type LogStart, SEAL_TYPE, statementReader } from './statements';
import { logStart } from './verify-live';

const RUN_CHUNK = 500;

async function* sealed(
  scope: Scope,
  covers: Pick<ExportHeader, 'after' | 'run_id' | 'period'>,
  chunks: AsyncIterable<string[]>,
): AsyncGenerator<string> {
  const { runtime, workspaceId, actor } = scope;
  const keys = (await publicKeys(runtime)).map((key) => ({ ...key }));
  const origin = { exported_at: new Date().toISOString(), exported_by: actor.email, keys };
  const header: ExportHeader = { format: EXPORT_FORMAT, version: 1, workspace_id: workspaceId, ...covers, ...origin };
  const digest = createHash('sha256');
  const write = (lines: string[]): string => {
    const text = `${lines.join('\n')}\n`;
    digest.update(text);
    return text;
  };
  yield write([JSON.stringify(header)]);
  for await (const lines of chunks) yield write(lines);
  const seal = await signClaims(runtime, SEAL_TYPE, {
    digest: digest.digest('hex'),
    iat: Math.floor(Date.now() / 1000),
  });
  yield `${JSON.stringify({ seal })}\n`;
}

/** The body goes in byte for byte, since that is what was hashed. */
function lineOf(workspaceId: string, { seq, hash, body }: Row, more: object = {}): string {
  const type = /"type":"(\w+)"/.exec(body)?.[1] ?? '';
  return `${JSON.stringify({ id: entryId(workspaceId, { seq, type }), ...more, hash }).slice(0, -1)},"entry":${body}}`;
}

const startOf = async (scope: Scope): Promise<LogStart> =>
  logStart(scope, statementReader(await publicKeys(scope.runtime)));

async function linkBefore(scope: Scope, seq: number, start: LogStart): Promise<Link> {
  const [row] = seq - 1 > start.seq ? await rowsAt(scope.runtime.pool, scope.workspaceId, [seq - 1]) : [];
  const link = row ?? start;
  return { seq: link.seq, hash: link.hash };
}

export async function exportLog(scope: Scope, { from, to }: { from?: Date; to?: Date }): Promise<Reply> {
  const { runtime, workspaceId } = scope;
  const { pool } = runtime;
  await noteAccess(scope, 'export_log', 'exported the log', { from, to });
  const end = new Date(Math.min(to?.getTime() ?? Infinity, Date.now()));
  const period = { from: from?.toISOString() ?? null, to: end.toISOString() };
  const start = await startOf(scope);
  const first = from ? await seqAtTime(pool, workspaceId, from.getTime()) : 1;
  const after = await linkBefore(scope, first, start);
  const through = to
    ? ((await rangesBetween(pool, workspaceId, { to: to.getTime() })).at(-1)?.[1] ?? after.seq)
    : (await readHead(pool, workspaceId)).seq;

  async function* chunks(): AsyncGenerator<string[]> {
    for await (const rows of first <= start.seq ? keptChanges(pool, workspaceId, start) : []) {
      const wanted = rows.filter(({ seq, body }) => body !== '' && seq >= first && seq <= through);
      if (wanted.length > 0) yield wanted.map((row) => lineOf(workspaceId, row, { previous: row.previous }));
    }
    // What was signed of the kept changes can be checked only against all of them.
    if (start.changes.digest !== '' && !from && through >= start.seq) yield [JSON.stringify({ checkpoint: start.jws })];
    for await (const rows of rowsBetween(pool, workspaceId, after.seq, through)) {
      const signed = await checkpointsBetween(runtime, workspaceId, (rows[0]?.seq ?? 0) - 1, rows.at(-1)?.seq ?? 0);
      const checkpoints = new Map(signed.map(({ seq, jws }) => [seq, `\n${JSON.stringify({ checkpoint: jws })}`]));
      yield rows.map((row) => lineOf(workspaceId, row) + (checkpoints.get(row.seq) ?? ''));
    }
  }
  return download(nameWithPeriod('sluice-log', { from, to }), 'jsonl', sealed(scope, { after, period }, chunks()));
}

export async function exportRun(scope: Scope, run_id: string): Promise<Reply> {
  const { runtime, workspaceId } = scope;
  const { pool } = runtime;
  await catchUp(runtime, workspaceId);
  const search = { terms: [term('run_id', run_id)], limit: RUN_CHUNK, oldestFirst: true };
  let seqs = await findSeqs(pool, workspaceId, search);
  if (seqs[0] === undefined) throw notFound('run');
  await noteAccess(scope, 'export_run', "exported a run's evidence", { run_id });
  const after = await linkBefore(scope, seqs[0], await startOf(scope));

  async function* chunks(): AsyncGenerator<string[]> {
    const pace = createPacer();
    for (let count = 0; seqs.length > 0; await pace()) {
      const around = new Map(
        (
          await rowsAt(
            pool,
            workspaceId,
            seqs.flatMap((seq) => [seq - 1, seq]),
          )
        ).map((row) => [row.seq, row]),
      );
      const rows = seqs.flatMap((seq) => around.get(seq) ?? []);
      const events = await presentEntries(
        scope,
        rows.map(({ body }) => JSON.parse(body) as Entry),
      );
      const logged = await readPayloads(pool, workspaceId, 'arguments', seqs);
      const lines = rows.map((row, index) =>
        lineOf(workspaceId, row, {
          number: ++count,
          event: eventSchema.parse(events[index]),
          arguments: (JSON.parse(logged.get(row.seq) ?? 'null') as unknown) ?? undefined,
          previous: (around.get(row.seq - 1) ?? after).hash,
        }),
      );
      if (lines.length > 0) yield lines;
      seqs = await findSeqs(pool, workspaceId, { ...search, after: seqs.at(-1) });
    }
  }
  const name = `sluice-run-${run_id.slice(0, 70)}-${new Date().toISOString().slice(0, 10)}`;
  return download(name, 'jsonl', sealed(scope, { after, run_id }, chunks()));
}
