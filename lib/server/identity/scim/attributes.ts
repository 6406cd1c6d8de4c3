import { z } from 'zod';
import { type Attributes, CORE } from './protocol';

const READ = ['userName', 'externalId', 'active', 'name', 'displayName', 'emails', 'members', 'Operations'];
/** Sluice's own to state, or in a password's case never to keep. */
const IGNORED = ['id', 'meta', 'schemas', 'groups', 'password'];
const SPELLINGS = new Map([...READ, ...IGNORED].map((name) => [name.toLowerCase(), name]));
const CORE_PREFIX = new RegExp(`${CORE.replace('.', '\\.')}:(?:User|Group):`, 'gi');

export const jsonObject = z.record(z.string(), z.unknown());

/** Entra ID sends "True" and "False". */
export const flag = z.union(
  [z.boolean(), z.stringbool({ truthy: ['true'], falsy: ['false'] })],
  'must be true or false',
);

export const withoutCorePrefix = (text: string): string => text.replace(CORE_PREFIX, '');

/** Names ignore letter case, and may follow their schema's URN. A deactivation must not be missed for either. */
export function spelled(path: string): string {
  return withoutCorePrefix(path).replace(/^\w+/, (name) => SPELLINGS.get(name.toLowerCase()) ?? name);
}

export function writable(sent: Attributes): Attributes {
  const entries = Object.entries(sent).map(([name, value]) => [spelled(name), value] as const);
  return Object.fromEntries(entries.filter(([name, value]) => value !== null && !IGNORED.includes(name)));
}

const LONGEST_EXPRESSION = 1000;

/** For a filter or a path. The parser backtracks without bound over line breaks in an open string. */
export const expression = z
  .string()
  .max(LONGEST_EXPRESSION)
  .regex(/^\P{Cc}*$/u, 'must be one line');
