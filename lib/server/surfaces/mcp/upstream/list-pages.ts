import { ProtocolError, type Result, SdkHttpError } from '@modelcontextprotocol/client';
import { UpstreamError } from '@/lib/server/platform/outbound/upstream-error';
import type { Connection } from './connection';
import { MAX_MESSAGE_BYTES } from './read-messages';

const LIST_TIMEOUT_MS = 30_000;
const MAX_PAGES = 5000;

const FIELDS = {
  'tools/list': { capability: 'tools', field: 'tools' },
  'prompts/list': { capability: 'prompts', field: 'prompts' },
  'resources/list': { capability: 'resources', field: 'resources' },
  'resources/templates/list': { capability: 'resources', field: 'resourceTemplates' },
} as const;

export type ListMethod = keyof typeof FIELDS;

function identityOf(item: unknown): unknown {
  const { uri, uriTemplate, name } = (item ?? {}) as Record<string, unknown>;
  return uri ?? uriTemplate ?? name;
}

function repeats(items: unknown[], earlier: unknown[][]): boolean {
  const seen = new Set(earlier.flat().map(identityOf));
  return items.some((item) => seen.has(identityOf(item)));
}

const isRefusal = (error: unknown): boolean =>
  error instanceof ProtocolError || (error instanceof SdkHttpError && [400, 422].includes(error.status));

/** Every page of a list, unvalidated, so that one malformed item does not cost the others. */
export async function listPages(connection: Connection, method: ListMethod): Promise<unknown[]> {
  const { capability, field } = FIELDS[method];
  if (!connection.client.getServerCapabilities()?.[capability]) return [];
  const deadline = Date.now() + LIST_TIMEOUT_MS;
  const pages: unknown[][] = [];
  const cursors = new Set<string>();
  let size = 0;
  let cursor: string | undefined;
  while (pages.length < MAX_PAGES) {
    // An empty cursor is valid, but many servers mean "no more" by it. Asked for that page, they refuse or start again.
    const mayBeOver = cursor === '';
    const page: Result = await connection
      .request({ method, params: { cursor }, timeoutMs: Math.max(deadline - Date.now(), 1) })
      .catch((error: unknown) => (mayBeOver && isRefusal(error) ? {} : Promise.reject(error)));
    const items = page[field];
    if (mayBeOver && (!Array.isArray(items) || repeats(items, pages))) return pages.flat();
    if (!Array.isArray(items)) throw new UpstreamError(`Its ${method} answer has no "${field}" list.`, 'not_run');
    size += JSON.stringify(items).length;
    if (size > MAX_MESSAGE_BYTES) break;
    pages.push(items);
    if (typeof page.nextCursor !== 'string' || (page.nextCursor === '' && cursors.has(''))) return pages.flat();
    cursor = page.nextCursor;
    if (cursors.has(cursor)) throw new UpstreamError(`Its ${method} pages go round in a circle.`, 'not_run');
    cursors.add(cursor);
  }
  throw new UpstreamError(`Its ${method} answer is longer than Sluice accepts.`, 'not_run');
}
