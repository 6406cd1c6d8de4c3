import type { StreamCheck } from '@/lib/contracts/streams';
import type { Scope } from '@/lib/server/decision/scope';
import { consoleUrl } from '@/lib/server/insight/notifications/console-url';
import { newId } from '@/lib/server/platform/ids';
import { send } from './send';
import { keyOf, requireStream } from './stored';
import { toItem } from './wire';

/** Sends an event that is in no log, and leaves the cursor where it is. */
export async function testStream({ runtime, workspaceId, actor }: Scope, id: string): Promise<StreamCheck> {
  const stream = await requireStream(runtime.db, { workspace_id: workspaceId, id });
  const item = toItem(stream, {
    id: newId('test'),
    seq: 0,
    type: 'note',
    action: 'test_stream',
    at: new Date().toISOString(),
    workspace_id: workspaceId,
    message: `A test of the stream "${stream.name}".`,
    person: actor.email,
    url: consoleUrl(runtime.env.publicUrl, workspaceId, '/streams'),
  });
  const { error, warning } = await send(runtime, stream, [item]);
  const problem = error ?? warning;
  if (problem) return { ok: false, message: problem };
  // The receiver is back, so a stream that is backing off need not wait.
  await runtime.db.stream.updateMany({ where: keyOf(stream), data: { next_attempt_at: null } });
  return { ok: true, message: 'The receiver accepted a test event.' };
}
