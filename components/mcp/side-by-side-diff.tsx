import { type ReactNode, useMemo, useState } from 'react';
import { Checkbox } from '@/components/ui/checkbox';
import { cn } from '@/components/ui/cn';
import { diffRows, type Part } from './diff-rows';

const CONTEXT_LINES = 3;

const sides = {
  before: { title: 'Pinned', sign: '−', Mark: 'del', line: 'bg-danger-soft', word: 'bg-danger/20' },
  after: { title: 'Offered now', sign: '+', Mark: 'ins', line: 'bg-success-soft', word: 'bg-success/20' },
} as const;

function Cell({ parts, side, isChanged }: { parts?: Part[]; side: keyof typeof sides; isChanged: boolean }): ReactNode {
  const { sign, Mark, line, word } = sides[side];
  if (!parts) return <td className="border-l bg-muted/60 first:border-l-0" />;
  return (
    <td
      className={cn(
        'relative border-l pr-3 pl-6 align-top wrap-anywhere whitespace-pre-wrap first:border-l-0',
        isChanged && line,
      )}
    >
      {isChanged && <span className="absolute left-2 select-none">{sign}</span>}
      {parts.map(({ text, isChanged }, index) =>
        isChanged ? (
          <Mark key={index} className={cn('no-underline', word)}>
            {text}
          </Mark>
        ) : (
          text
        ),
      )}
    </td>
  );
}

export function SideBySideDiff({ before, after }: { before: string; after: string }): ReactNode {
  const rows = useMemo(() => diffRows(before, after), [before, after]);
  const [showsAll, setShowsAll] = useState(false);
  const isShown = (index: number): boolean =>
    showsAll ||
    rows.slice(Math.max(index - CONTEXT_LINES, 0), index + CONTEXT_LINES + 1).some(({ isChanged }) => isChanged);
  return (
    <div className="flex flex-col gap-2">
      <div className="overflow-clip rounded-lg border bg-canvas">
        <table aria-label="Changes to the definition" className="w-full table-fixed text-left font-mono text-xs/5">
          <thead>
            <tr className="border-b font-sans text-fg-muted">
              {Object.values(sides).map(({ title }) => (
                <th key={title} scope="col" className="border-l py-1.5 pl-6 font-medium first:border-l-0">
                  {title}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map(({ before, after, isChanged }, index) =>
              isShown(index) ? (
                <tr key={index}>
                  <Cell side="before" parts={before} isChanged={isChanged} />
                  <Cell side="after" parts={after} isChanged={isChanged} />
                </tr>
              ) : (
                (index === 0 || isShown(index - 1)) && (
                  <tr key={index}>
                    <td colSpan={2} className="bg-muted/60 text-center font-sans text-fg-muted">
                      Unchanged lines
                    </td>
                  </tr>
                )
              ),
            )}
          </tbody>
        </table>
      </div>
      <Checkbox label="Show unchanged lines" checked={showsAll} onCheckedChange={setShowsAll} />
    </div>
  );
}
