import { once } from 'node:events';
import { appendEntries } from '@/lib/server/decision/ledger/append';
import type { Runtime } from '@/lib/server/decision/runtime';
import type { Database } from '@/lib/server/platform/db/database';
import { restWhileBusy } from '@/lib/server/platform/jobs/pacer';
import type { ServingSide } from './sides';

export function servingSide(runtime: Runtime, { admitGuest }: Database): ServingSide {
  const { ledgers, threads } = runtime;
  return {
    append: (workspaceId, drafts) => appendEntries(runtime, workspaceId, drafts),
    pauseLedger(workspaceId, port) {
      // A port that nobody listens to does not say that it has closed.
      const closed = once(
        port.on('message', () => undefined),
        'close',
      );
      return ledgers.of(workspaceId).exclusive(async () => {
        port.postMessage('paused');
        await closed;
      });
    },
    announce: (workspaceId, entries) => ledgers.announce(workspaceId, entries),
    runOnPool: (workspaceId, task, size) => threads.run(workspaceId, task, { size }),
    dialDatabase: (port) => admitGuest?.(port),
    rest: restWhileBusy,
  };
}
