import type { Tool } from '@modelcontextprotocol/server';
import { LRUCache } from 'lru-cache';
import type { ReviewFinding } from '@/lib/contracts/mcp-servers';
import { findInvisible } from '@/lib/engine/values/invisible';
import { checkSchema } from '@/lib/server/policy/mcp-review/registry-fields';
import { outputSchemaFlaw } from '../proxy/schemas';

const USUAL_NAME = /^[\w.-]+$/;
const MAX_NAMED = 5;

const some = (items: string[]): string =>
  items.slice(0, MAX_NAMED).join(', ') + (items.length > MAX_NAMED ? ' and more' : '');

function textsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.entries(value).flat().flatMap(textsIn) : [];
}

function examine(tool: Tool): ReviewFinding[] {
  const hidden = textsIn(tool).flatMap(findInvisible);
  const flaw = outputSchemaFlaw(tool.outputSchema);
  const messages: Partial<Record<ReviewFinding['kind'], string | false>> = {
    invisible_characters:
      hidden.length > 0 &&
      `The definition holds ${hidden.length} that a model reads and a person does not see: ${some([...new Set(hidden)])}.`,
    unusual_name:
      !USUAL_NAME.test(tool.name) &&
      'The name has more than ASCII letters, digits, "_", "-" and ".", so it may imitate another.',
    unchecked_arguments: checkSchema(tool).gap,
    unusable_output_schema: flaw && `Clients get the tool without its output schema, which they cannot use: ${flaw}`,
  };
  return Object.entries(messages).flatMap(([kind, message]) => (message ? ({ kind, message } as ReviewFinding) : []));
}

// Compiling a schema is too slow to repeat for every tool each time the review page refreshes.
const examined = new LRUCache<string, ReviewFinding[]>({ max: 20_000 });

/** What a reviewer should know. `namesakes` are the ids of other tools whose own names are spelled alike. */
export function findingsOf(tool: Tool, hash: string, namesakes: string[]): ReviewFinding[] {
  const own = examined.get(hash) ?? examine(tool);
  examined.set(hash, own);
  const message = `Its name is like that of ${some(namesakes)}. Sluice keeps them apart, but a model may take one for the other.`;
  return namesakes.length > 0 ? [...own, { kind: 'name_clash', message }] : own;
}
