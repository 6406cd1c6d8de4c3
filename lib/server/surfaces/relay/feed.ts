import { loggable } from '@/lib/server/decision/gateway/context';
import type { Feed } from '@/lib/server/decision/gateway/feeds';
import { writeJson } from '@/lib/server/platform/exact-json';
import type { History } from './history';
import type { ToolResult } from './protocols/protocol';

export function feedOf(
  { callId = '', toolName, output, failed, unread, partial }: ToolResult,
  names?: Map<string, string>,
): Feed {
  return {
    role: 'result',
    tool_name: loggable((toolName ?? names?.get(callId)) || 'unknown'),
    call_id: partial ? undefined : callId,
    content: typeof output === 'string' ? output : writeJson(output ?? ''),
    failed,
    truncated: unread,
  };
}

/** The messages and tool results that are not among the marks. */
export function feedsOf(history: History, seen: string): Feed[] {
  const unseen = history.unseen(seen);
  const messages = (['system', 'user'] as const).flatMap((role) => {
    const content = unseen.flatMap((item) => (item.role === role && item.text ? item.text : [])).join('\n\n');
    return content ? { role, content } : [];
  });
  const names = new Map<string, string>();
  for (const item of history.items) if (item.role === 'call') names.set(item.callId, item.toolName);
  const results = unseen.filter((item) => item.role === 'result').map((result) => feedOf(result, names));
  return [...messages, ...results];
}
