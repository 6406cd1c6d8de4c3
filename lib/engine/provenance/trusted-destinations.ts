import { webAddress } from './addresses';
import type { Target } from './targets';
import type { Fingerprint } from './types';
import { fold, squash } from './words';

/**
 * An entry is a planted value's fingerprint, a value, a host or URL (with everything below it),
 * `*.example.com`, or `*@example.com`.
 */
export function isTrusted(target: Target, entries: readonly string[], fingerprint: Fingerprint): boolean {
  if (entries.length === 0) return false;
  const prints = new Set(target.keys.map((key) => fingerprint(key)));
  return entries.some((entry) => prints.has(entry) || covers(fold(entry).trim(), target));
}

function covers(entry: string, { kind, keys }: Target): boolean {
  const [value = ''] = keys;
  if (kind === 'email address') return /^\*?@/.test(entry) ? value.endsWith(entry.replace(/^\*/, '')) : value === entry;
  if (kind !== 'web address') return squash(entry) === squash(value);
  if (entry.includes('@')) return false;
  const host = value.split(/[/?]/, 1)[0] ?? '';
  if (entry.startsWith('*.')) return host.endsWith(entry.slice(1));
  const trusted = webAddress(entry)?.keys[0];
  return (
    trusted !== undefined && (value === trusted || value.startsWith(`${trusted}/`) || value.startsWith(`${trusted}?`))
  );
}
