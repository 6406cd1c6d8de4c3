export { guardAiTools } from './adapters/ai-sdk.js';
export { guardAgentTools } from './adapters/openai-agents.js';
export type { AdapterOptions } from './adapters/shared.js';
export { Sluice, type SluiceOptions } from './client.js';
export { CallRefused, SluiceError } from './errors.js';
export { type Execution, guard, type GuardOptions } from './guard.js';
export { type ReceiptClaims, type ReceiptKeys, receiptKeys, verifyReceipt } from './receipts.js';
export type * from './types.js';
