import { stringify } from 'yaml';
import { revealInvisible } from '@/lib/engine/invisible';

const reveal = (_key: string, value: unknown): unknown => (typeof value === 'string' ? revealInvisible(value) : value);

/** Every field of a definition, as YAML so that descriptions read as prose, and in one order so that versions line up. */
export function definitionText({ name, title, description, ...rest }: Record<string, unknown>): string {
  const write = (fields: object, sortMapEntries: boolean): string =>
    stringify(fields, reveal, { lineWidth: 0, sortMapEntries });
  return revealInvisible(write({ name, title, description }, false) + write(rest, true));
}
