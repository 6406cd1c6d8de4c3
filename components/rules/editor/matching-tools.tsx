import type { ReactNode } from 'react';
import { plural } from '@/lib/client/format';
import { toolsMatching } from '@/lib/engine/describe/warnings';
import { useEditor } from './context';

const SHOWN = 5;

export function MatchingTools({ globs, exact }: { globs: string[]; exact?: boolean }): ReactNode {
  const { tools } = useEditor();
  const names = toolsMatching(tools, globs, exact).map(({ tool_id }) => tool_id);
  if (globs.includes('*')) return 'Matches every tool.';
  if (names.length === 0) return 'Matches no registered tool.';
  return (
    <>
      Matches {plural(names.length, 'tool')}:{' '}
      <span className="font-mono wrap-anywhere">{names.slice(0, SHOWN).join(', ')}</span>
      {names.length > SHOWN && ', …'}
    </>
  );
}
