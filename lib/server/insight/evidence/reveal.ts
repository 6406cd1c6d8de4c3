import { ApiError, notFound } from '@/lib/contracts/errors';
import { seqOf } from '@/lib/engine/model/entry-id';
import type { JsonObject } from '@/lib/engine/values/json-path';
import { readPayload } from '@/lib/server/decision/ledger/read';
import { noteAccess } from '@/lib/server/decision/note-access';
import type { Scope } from '@/lib/server/decision/scope';

export async function revealArguments(scope: Scope, id: string): Promise<{ arguments: JsonObject }> {
  const seq = seqOf(scope.workspaceId, id);
  if (seq === undefined) throw notFound('event');
  const full = await readPayload<JsonObject>(scope.runtime, scope.workspaceId, 'full', seq);
  if (!full)
    throw new ApiError(
      'not_found',
      'This event has no full arguments: its tool does not log them, or they have expired or were erased.',
    );
  await noteAccess(scope, 'read_payload', `read the full arguments of ${id}`, { event_id: id });
  return { arguments: full };
}
