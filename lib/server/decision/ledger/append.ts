import type { Draft, Entry } from '@/lib/engine/model/entries';
import type { LogAccess } from './ledgers';

export function placed<E extends Entry>(draft: Draft<E>, seq: number, at: number): E {
  return { v: 1, seq, at, ...draft } as unknown as E;
}

/** Appends in order, and resolves once they are durable. Never call it inside a transaction. */
export function appendEntries(
  { ledgers, sequencer }: Pick<LogAccess, 'ledgers' | 'sequencer'>,
  workspaceId: string,
  drafts: readonly Draft[],
): Promise<Entry[]> {
  if (sequencer) return sequencer.append(workspaceId, drafts);
  const ledger = ledgers.of(workspaceId);
  return Promise.all(
    drafts.map((draft) =>
      ledger.submit({
        run(turn) {
          const entry = placed<Entry>(draft, turn.seq, turn.now);
          turn.append(entry);
          return entry;
        },
      }),
    ),
  );
}
