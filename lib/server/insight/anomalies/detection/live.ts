import { LRUCache } from 'lru-cache';
import { tallyEntry } from '@/lib/engine/anomalies/log-entries';
import { LOOP_WINDOW_MS } from '@/lib/engine/anomalies/retry-loops';
import { createMemory, openStream, type Stream } from '@/lib/engine/anomalies/stream';
import { Tally } from '@/lib/engine/anomalies/tally';
import type { Entry } from '@/lib/engine/model/entries';
import { readEntries } from '@/lib/server/decision/ledger/read';
import type { Tx } from '@/lib/server/platform/db/client';
import { markLogged } from './announce';
import { recordHosts } from './hosts';
import { claimImportedHistory } from './imported-keys';
import { recordLoops } from './loops';
import { recordPaths } from './paths';
import { lockSession, type Session } from './session';
import { recordLiveHours } from './spikes';

const OPEN_WORKSPACES = 1000;
const REPLAY_PAGE = 2000;
const REPLAY_PAGES = 25;

/** Follows the log of every workspace. All of them share one memory of fixed size. */
export class LiveDetector {
  private readonly memory = createMemory();
  private readonly streams = new LRUCache<string, { stream: Stream; seq: number }>({ max: OPEN_WORKSPACES });

  async absorb(tx: Tx, workspaceId: string, entries: Entry[]): Promise<void> {
    const [first] = entries;
    if (!first) return;
    const session = await lockSession(tx, workspaceId);
    // After a restart, a rollback or a turn by another replica, what is in memory does not lead up to these entries.
    const open = this.streams.get(workspaceId);
    const stream = open?.seq === first.seq - 1 ? open.stream : await this.replayBefore(session, first);
    this.streams.set(workspaceId, { stream, seq: (entries.at(-1) ?? first).seq });

    const tally = new Tally(stream, session.clock);
    for (const entry of entries) {
      if (entry.type === 'config' && entry.resource === 'key' && entry.action === 'create') {
        await claimImportedHistory(session, entry.resource_id, entry.name);
      }
      tallyEntry(tally, entry);
    }
    await markLogged(
      tx,
      workspaceId,
      entries.filter((entry) => entry.type === 'anomaly'),
    );
    const hours = tally.hours();
    if (hours.length > 0) await recordLiveHours(session, hours);
    await recordLoops(session, tally.loops);
    await recordPaths(session, stream, tally.paths);
    await recordHosts(session, stream, tally.visits);
  }

  /** Two windows back is enough to know which of a loop's recent calls were counted. */
  private async replayBefore({ tx, workspaceId, clock }: Session, first: Entry): Promise<Stream> {
    const pages: Entry[][] = [];
    const from = first.at - 2 * LOOP_WINDOW_MS;
    for (let end = first.seq - 1, limit = 50; end > 0 && pages.length < REPLAY_PAGES; limit = REPLAY_PAGE) {
      const after = Math.max(0, end - limit);
      const page = await readEntries(tx, workspaceId, { after, limit: end - after });
      pages.unshift(page);
      end = (page[0]?.at ?? 0) < from ? 0 : after;
    }
    const stream = openStream(this.memory);
    const discarded = new Tally(stream, clock);
    for (const entry of pages.flat()) tallyEntry(discarded, entry);
    return stream;
  }
}
