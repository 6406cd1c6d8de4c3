export type * from '@/lib/engine/entries';
export { entryId, seqOf } from '@/lib/engine/entry-id';
