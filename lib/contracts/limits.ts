const MIB = 1024 * 1024;

/** Every stated limit of size, nesting and count. */
export const LIMITS = {
  bodyBytes: 4 * MIB,
  resultBodyBytes: 8 * MIB,
  /** A compressed body that is read as a stream, such as an import. */
  inflatedStreamBytes: 2048 * MIB,
  /** A request to a model, and its reply. */
  relayRequestBytes: 32 * MIB,
  relayReplyBytes: 128 * MIB,
  relayOffers: 2000,
  relayCalls: 1000,
  /** How often the relay asks the model again for one request, after a denial or an approver's question. */
  relayFurtherTurns: 5,
  nestingDepth: 64,
  idLength: 256,
  batchCalls: 100,
  pageSize: 1000,
  /** Calls of one workspace, and of the whole server, that may wait for a commit. */
  workspaceQueue: 10_000,
  serverQueue: 30_000,
  /** Characters of request text that may wait for a commit, in one workspace and in all. */
  workspaceQueueChars: 64 * MIB,
  serverQueueChars: 192 * MIB,
  /** Large input that may wait for a thread to read it, in one workspace and in all. */
  workspaceReadingBytes: 256 * MIB,
  serverReadingBytes: 768 * MIB,
  approvalWaitSeconds: 60,
  importCalls: 5_000_000,
  importKeyNames: 10_000,
  sequenceSteps: 16,
  sequenceMinCount: 10_000,
} as const;
