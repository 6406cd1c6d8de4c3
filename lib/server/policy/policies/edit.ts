import type { Standing } from '@/lib/contracts/roles';
import type { Author, ConfigChange } from '@/lib/engine/model/entries';
import { type Change, changeConfig } from '@/lib/server/decision/ledger/change-config';
import type { Scope } from '@/lib/server/decision/scope';
import type { Tx } from '@/lib/server/platform/db/client';

/** One change of configuration in progress: its transaction, and who is making it. */
export interface Edit {
  tx: Tx;
  workspaceId: string;
  actor: Author & Standing;
}

export interface Edited<Result> {
  result: Result;
  changes: ConfigChange[];
}

export const SYSTEM_EDITOR: Edit['actor'] = { email: 'sluice', role: 'owner', can_approve: false };

export function editConfig<Result>(scope: Scope, work: (edit: Edit) => Promise<Change<Result>>): Promise<Result> {
  return changeConfig(scope, (tx) => work({ tx, workspaceId: scope.workspaceId, actor: scope.actor }));
}

/** For a callback that makes several changes; `take` keeps a step's changes and gives its result. */
export function collectChanges(): { changes: ConfigChange[]; take<Result>(step: Edited<Result>): Result } {
  const changes: ConfigChange[] = [];
  return {
    changes,
    take(step) {
      changes.push(...step.changes);
      return step.result;
    },
  };
}
