import { eventually } from './eventually';
import { serveOnLoopback } from './mcp/loopback';

export const SIEM_TOKEN = 'siem-token-0123456789';

const linesOf = (text: string) =>
  text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

function eventsIn(path: string, contentType: string | null, text: string) {
  if (contentType === 'application/x-protobuf') return [];
  if (path.startsWith('/services/collector')) return linesOf(text).map(({ event }) => event);
  if (path !== '/v1/logs') return contentType === 'application/x-ndjson' ? linesOf(text) : JSON.parse(text);
  return JSON.parse(text).resourceLogs[0].scopeLogs[0].logRecords.map(({ body }) => JSON.parse(body.stringValue));
}

/**
 * A Splunk collector, an OTLP endpoint and a plain HTTP one on a loopback port:
 * `await ws.ok.post('/streams', siem.stream())`, then `await siem.received(decision_id)`.
 */
export async function startMockSiem() {
  const requests: { url: URL; headers: Headers; text: string }[] = [];
  /** Those that it accepted, in order of arrival. */
  const events: ReturnType<typeof JSON.parse>[] = [];
  let intercept: ((text: string) => Response | undefined | Promise<Response | undefined>) | undefined;

  const { origin, close } = await serveOnLoopback(async (request) => {
    const [url, { headers }, text] = [new URL(request.url), request, await request.text()];
    requests.push({ url, headers, text });
    const refusal = await intercept?.(text);
    if (refusal) return refusal;
    const isSplunk = url.pathname.startsWith('/services/collector');
    if (isSplunk && headers.get('authorization') !== `Splunk ${SIEM_TOKEN}`)
      return Response.json({ text: 'Invalid token', code: 4 }, { status: 403 });
    events.push(...eventsIn(url.pathname, headers.get('content-type'), text));
    return isSplunk ? Response.json({ text: 'Success', code: 0 }) : new Response(null);
  });

  return {
    url: origin,
    requests,
    events,
    close,
    /** The body of a `POST /streams` that points here. */
    stream: (fields: object = {}) => ({ name: 'SIEM', type: 'splunk_hec', url: origin, token: SIEM_TOKEN, ...fields }),
    /** Runs first on each request. One that it gives no answer to is accepted. */
    intercept: (handler: typeof intercept) => void (intercept = handler),
    goDown: () => void (intercept = () => new Response(null, { status: 503 })),
    comeUp: () => void (intercept = undefined),
    /** Waits for the event with this id, in either format. */
    received: (id: string) =>
      eventually(() => events.find((event) => (event.id ?? event.metadata.uid) === id) ?? false),
  };
}
