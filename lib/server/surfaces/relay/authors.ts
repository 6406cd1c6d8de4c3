import { sortMessage } from '@/lib/engine/provenance';
import type { AgentSession } from '@/lib/server/decision/gateway/agent-session';
import { INSERTED_TEXT } from '@/lib/server/decision/gateway/results';
import type { HistoryItem } from './protocols/protocol';

const untrusted = (texts: string[]): HistoryItem[] =>
  texts.map((output) => ({ role: 'result', toolName: INSERTED_TEXT, output }));

function textBefore(item: HistoryItem | undefined): string {
  return item?.role === 'result' && item.callId && typeof item.output === 'string' ? item.output : '';
}

/** Leaves in the user's messages only what a person typed. What a machine put there becomes untrusted text. */
export function byAuthor(
  items: HistoryItem[],
  session: Pick<AgentSession, 'isSubagent'> | undefined,
  offersTools: () => boolean,
): HistoryItem[] {
  // An agent also asks questions of its own, such as for the gist of a page. The answer comes back as a tool's result.
  if (session && items.every(({ role }) => role === 'system' || role === 'user') && !offersTools()) return [];
  return items.flatMap((item, at) => {
    if (item.role !== 'user' && item.role !== 'system') return item;
    const blocks = item.blocks ?? [item.text];
    // A coding agent's system prompt is its maker's, with whatever the project, its skills and its servers add.
    if (item.role === 'system')
      return session
        ? untrusted(sortMessage(blocks, { isCodingAgent: false }).inserted.filter(isWholeBlock(blocks)))
        : item;
    const { typed, inserted } = sortMessage(blocks, {
      isCodingAgent: Boolean(session),
      before: textBefore(items[at - 1]),
    });
    if (session?.isSubagent) return untrusted([...inserted, ...typed]);
    if (!session && inserted.length === 0) return item;
    return [...untrusted(inserted), ...(typed.length > 0 ? [{ role: item.role, text: typed.join('\n') }] : [])];
  });
}

/** A system prompt also speaks of these tags, in the middle of its own sentences. */
const isWholeBlock = (blocks: string[]) => (inserted: string) => blocks.some((block) => block.startsWith(inserted));
