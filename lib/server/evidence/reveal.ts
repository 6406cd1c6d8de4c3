import { ApiError, notFound } from '@/lib/contracts/errors';
import { seqOf } from '@/lib/engine/entry-id';
import type { JsonObject } from '@/lib/engine/json-path';
import type { Scope } from '../http/scope';
import { readPayload } from '../ledger/read';
import { noteAccess } from './download';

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
