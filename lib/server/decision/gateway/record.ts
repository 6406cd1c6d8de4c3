import { memoryKey, runKey } from '@/lib/engine/history/run';
import { keepsContext } from '@/lib/engine/model/config-types';
import type { Caller, Draft, MessageEntry, ResultEntry } from '@/lib/engine/model/entries';
import { placed } from '@/lib/server/decision/ledger/append';
import type { Moment } from '@/lib/server/decision/ledger/task';
import { andThen, perform, type Work } from '@/lib/server/decision/work';
import { activeKey, type Agent } from './agent';
import type { Content, When } from './read-content';
import { inTurn } from './turns';

interface Recording<Input, Read, E extends ResultEntry | MessageEntry> {
  caller: Caller;
  work: Work<Input & When, Read>;
  input: Input;
  size: number;
  cells?: string[];
  draft(read: Read, moment: Moment): Draft<E>;
}

/** Reads content, on another thread if it is large, and appends its entry. */
export function record<E extends ResultEntry | MessageEntry, Input, Read extends Content>(
  agent: Agent,
  { caller, work, input, size, cells = [], draft }: Recording<Input, Read, E>,
): Promise<E> {
  const { runtime, workspaceId, ledger, key } = agent;

  async function attempt(withContext: boolean): Promise<E> {
    const when = { now: runtime.ledgers.now(workspaceId), keepsContext: withContext };
    const dated = Object.assign({}, input, when);
    const entry = await andThen(agent.readTogether?.(work, dated) ?? perform(agent, work, dated, size), (read) =>
      ledger.submit({
        chars: [...read.payloads, ...read.context].reduce((sum, { data }) => sum + data.length, 0),
        cells: () => [...cells, runKey(caller), ...(read.remembered ? [memoryKey(caller)] : [])],
        run(moment) {
          activeKey(moment.config, key.id, moment.now);
          const wantsContext = keepsContext(moment.config.source.settings);
          if (wantsContext && !withContext) return undefined;
          const made = placed<E>(draft(read, moment), moment.seq, moment.now);
          moment.append(made, wantsContext ? [...read.payloads, ...read.context] : read.payloads, read.remembered);
          return made;
        },
      }),
    );
    // The workspace began to keep context while this was being read.
    return entry ?? attempt(true);
  }

  return inTurn(agent, caller.run_id, size, () => attempt(keepsContext(agent.config.source.settings)));
}
