export { describePlanted } from './describe';
export { examineCall } from './examine';
export { absorb, emptyMemory } from './memory';
export { readMessage, readResult } from './sightings';
export type { Fingerprint, Origin, Planted, RunMemory, Sightings } from './types';
