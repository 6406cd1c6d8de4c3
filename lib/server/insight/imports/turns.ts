import type { Runtime } from '@/lib/server/decision/runtime';
import { lockSession, type Session } from '@/lib/server/insight/anomalies/detection/session';
import { createPacer } from '@/lib/server/platform/jobs/pacer';
import type { ImportRef } from './stored-calls';

export type InTurn = <Result>(work: (session: Session) => Promise<Result>) => Promise<Result>;

/** Works on the baselines in short transactions that give way to decisions. Each shows that the import is being seen to. */
export function takeTurns({ db }: Runtime, ref: ImportRef, signal: AbortSignal): InTurn {
  const pace = createPacer();
  return async (work) => {
    await pace();
    signal.throwIfAborted();
    return db.$transaction(async (tx) => {
      const session = await lockSession(tx, ref.workspace_id);
      await tx.import.updateMany({ where: ref, data: { updated_at: new Date() } });
      return work({ ...session, importId: ref.id });
    });
  };
}
