/** What a measured figure is held to. */
export interface Bar {
  sign: '≥' | '≤';
  required: number;
  goal?: number;
  unit: string;
}

export const atLeast = (required: number, goal?: number): Bar => ({ sign: '≥', required, goal, unit: '×' });
export const atMost = (required: number, goal?: number, unit = '×'): Bar => ({ sign: '≤', required, goal, unit });

export const figure = (value: number): string => value.toLocaleString('en-US', { maximumSignificantDigits: 3 });
export const perSecond = (value: number): string => `${figure(value)}/s`;
export const ms = (value: number): string => `${figure(value)} ms`;

export function size(bytes: number): string {
  if (bytes < 1000) return `${figure(bytes)} bytes`;
  return bytes < 999_500 ? `${figure(bytes / 1e3)} KB` : `${figure(bytes / 1e6)} MB`;
}

const COLUMNS = ['Work', 'Sluice', 'Against', 'Measured', 'Required', 'Goal', 'Met'];

function printRow(cells: string[]): void {
  console.log(`| ${COLUMNS.map((_, column) => cells[column] ?? '').join(' | ')} |`);
}

export function startTable(title: string): void {
  console.log(`\n## ${title}\n`);
  printRow(COLUMNS);
  printRow(COLUMNS.map(() => '---'));
}

function judge(measured: number, { sign, required, goal, unit }: Bar): string[] {
  const meets = (limit = NaN): boolean => (sign === '≥' ? measured >= limit : measured <= limit);
  return [
    `${sign} ${figure(required)}${unit}`,
    goal === undefined ? '' : figure(goal) + unit,
    meets(goal) ? 'yes, and the goal' : meets(required) ? 'yes' : '**no**',
  ];
}

/** Prints a row of a Markdown table. `measured` is a ratio, unless the bar has another unit. */
export function report(work: string, ours: string, against = '', measured?: number, bar?: Bar): void {
  const shown = measured === undefined ? '' : figure(measured) + (bar?.unit ?? '×');
  printRow([work, ours, against, shown, ...(bar ? judge(measured ?? NaN, bar) : [])]);
}

export function reportRates(work: string, ours: number, theirName: string, theirs: number, bar?: Bar): void {
  report(work, perSecond(ours), `${theirName} ${perSecond(theirs)}`, ours / theirs, bar);
}

export function reportTimes(work: string, ours: number, theirName: string, theirs: number, bar?: Bar): void {
  report(work, ms(ours), `${theirName} ${ms(theirs)}`, ours / theirs, bar);
}
