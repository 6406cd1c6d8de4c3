'use client';

import type { KeyboardEvent, MouseEvent, ReactNode } from 'react';
import { cn } from './cn';

const shownFrom = { sm: 'max-sm:hidden', md: 'max-md:hidden', lg: 'max-lg:hidden', xl: 'max-xl:hidden' };

export interface Column<Row> {
  header: string;
  cell: (row: Row) => ReactNode;
  /** Keeps the header for screen readers only, as for a column of row actions. */
  hideHeader?: boolean;
  align?: 'right';
  /** The narrowest screen that shows this column. */
  from?: keyof typeof shownFrom;
  className?: string;
}

interface TableProps<Row> {
  label: string;
  columns: readonly Column<Row>[];
  rows: readonly Row[];
  rowKey: (row: Row) => string;
  onRowClick?: (row: Row) => void;
  selectedKey?: string | null;
}

function columnClass<Row>({ align, from, className }: Column<Row>): string {
  return cn(
    'px-3 first:pl-4 last:pr-4',
    align === 'right' && 'text-right tabular-nums',
    from && shownFrom[from],
    className,
  );
}

/** React also bubbles clicks from menus and dialogs that a cell opened elsewhere in the page. */
function isRowClick({ target, currentTarget }: MouseEvent): boolean {
  return (
    target instanceof Element && currentTarget.contains(target) && !target.closest('a, button, input, select, label')
  );
}

function onRowKey(event: KeyboardEvent<HTMLElement>): void {
  const row = event.currentTarget;
  if (event.target !== row) return;
  if (event.key === 'Enter') row.click();
  const neighbour = { ArrowDown: row.nextElementSibling, ArrowUp: row.previousElementSibling }[event.key];
  if (neighbour instanceof HTMLElement) {
    event.preventDefault();
    neighbour.focus();
  }
}

export function Table<Row>({ label, columns, rows, rowKey, onRowClick, selectedKey }: TableProps<Row>): ReactNode {
  return (
    <div role="group" aria-label={`${label} table`} tabIndex={0} className="relative overflow-x-auto -outline-offset-2">
      <table aria-label={label} className="w-full border-collapse text-left">
        <thead>
          <tr>
            {columns.map((column) => (
              <th
                key={column.header}
                scope="col"
                className={cn(columnClass(column), 'h-9 font-sans text-xs font-medium whitespace-nowrap text-fg-muted')}
              >
                <span className={cn(column.hideHeader && 'sr-only')}>{column.header}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr
              key={rowKey(row)}
              aria-current={rowKey(row) === selectedKey || undefined}
              className={cn(
                'border-t -outline-offset-2 aria-[current]:bg-accent-soft',
                onRowClick && 'cursor-pointer hover:bg-muted/60',
              )}
              {...(onRowClick && {
                tabIndex: 0,
                onClick: (event: MouseEvent) => isRowClick(event) && onRowClick(row),
                onKeyDown: onRowKey,
              })}
            >
              {columns.map((column) => (
                <td key={column.header} className={cn('h-10 py-1.5', columnClass(column))}>
                  {column.cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
