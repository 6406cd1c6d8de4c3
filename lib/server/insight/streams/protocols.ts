import type { StreamType } from '@/lib/contracts/streams';
import { toOtlp } from './otlp';
import type { StoredStream } from './stored';
import type { Item, Wire } from './wire';

interface Protocol {
  /** What the token follows in the Authorization header. */
  scheme: string;
  /** For a URL that has only a host. */
  defaultPath: string;
  encode(items: Item[], stream: StoredStream): Wire | Promise<Wire>;
}

function toSplunk(items: Item[], { format }: StoredStream): Wire {
  const origin = `"source":"sluice","sourcetype":"sluice:${format === 'ocsf' ? 'ocsf' : 'event'}"`;
  const lines = items.map(({ event, json }) => `{"time":${Date.parse(event.at) / 1000},${origin},"event":${json}}`);
  return { contentType: 'application/json', body: lines.join('\n') };
}

function toPlainHttp(items: Item[], { encoding }: StoredStream): Wire {
  const texts = items.map(({ json }) => json);
  return encoding === 'ndjson'
    ? { contentType: 'application/x-ndjson', body: `${texts.join('\n')}\n` }
    : { contentType: 'application/json', body: `[${texts.join(',')}]` };
}

export const PROTOCOLS: Record<StreamType, Protocol> = {
  splunk_hec: { scheme: 'Splunk', defaultPath: '/services/collector/event', encode: toSplunk },
  http: { scheme: 'Bearer', defaultPath: '/', encode: toPlainHttp },
  otlp: { scheme: 'Bearer', defaultPath: '/v1/logs', encode: (items, { encoding }) => toOtlp(items, encoding) },
};
