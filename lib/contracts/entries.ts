export type * from '@/lib/engine/entries';
export { entryId, idAt, seqOf } from '@/lib/engine/entry-id';
