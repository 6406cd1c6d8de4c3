import { notFound } from '@/lib/contracts/errors';
import type { StreamRecord } from '@/lib/contracts/streams';
import type { Tx } from '@/lib/server/platform/db/client';
import type { Stream } from '@/lib/server/platform/db/generated/client';

type Choices = Pick<StreamRecord, 'type' | 'events' | 'format' | 'encoding'>;

export type StoredStream = Omit<Stream, keyof Choices> & Choices;
export type StreamKey = Pick<Stream, 'workspace_id' | 'id'>;

export const keyOf = ({ workspace_id, id }: StreamKey): StreamKey => ({ workspace_id, id });

export async function requireStream(db: Tx, key: StreamKey): Promise<StoredStream> {
  const stream = await db.stream.findFirst({ where: keyOf(key) });
  if (!stream) throw notFound('stream');
  return stream as StoredStream;
}
