const counts = new Intl.NumberFormat('en-US');
const compactCounts = new Intl.NumberFormat('en-US', { notation: 'compact', maximumFractionDigits: 1 });
const percents = new Intl.NumberFormat('en-US', { style: 'percent', maximumFractionDigits: 1 });
const dollars = new Intl.NumberFormat('en-US', { style: 'currency', currency: 'USD' });
const fractionsOfCents = new Intl.NumberFormat('en-US', {
  style: 'currency',
  currency: 'USD',
  maximumSignificantDigits: 2,
});

export function formatCount(count: number): string {
  return counts.format(count);
}

export function formatCompact(count: number): string {
  return compactCounts.format(count);
}

export function formatPercent(fraction: number): string {
  return percents.format(fraction);
}

/** A cost under a cent keeps two significant digits, so that it never reads as free. */
export function formatUsd(usd: number): string {
  return (usd !== 0 && Math.abs(usd) < 0.01 ? fractionsOfCents : dollars).format(usd);
}

export function formatJson(value: unknown): string {
  return JSON.stringify(value ?? null, null, 2);
}

export function plural(count: number, one: string, many = `${one}s`): string {
  return `${formatCount(count)} ${count === 1 ? one : many}`;
}

/** `needs_clarification` becomes "Needs clarification". */
export function humanize(name: string): string {
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll('_', ' ');
}
