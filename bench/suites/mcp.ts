import { allowServer } from '@/test/mcp/own-sluice';
import { startEverything } from '@/test/mcp/reference-servers';
import { type Contender, race } from '../measure';
import { atLeast, reportRates } from '../report';
import { startUpstream } from '../peers/start-upstream';
import { atEnd } from '../session';
import { CALLS, install, newBench } from '../sluice';
import { RUN_SLOT } from '../workload';

const [LEGACY, MODERN] = ['2025-11-25', '2026-07-28'];
const HEADERS = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
const CLIENT = { name: 'bench', version: '1' };

function post({ url, headers }: Contender, message: unknown): Promise<Response> {
  return fetch(url, { method: 'POST', headers: { ...HEADERS, ...headers }, body: JSON.stringify(message) });
}

function calling(target: Contender, headers: Record<string, string>, _meta?: object): Contender {
  const bodies = CALLS.map(({ arguments: { record, query } }, id) => ({
    jsonrpc: '2.0',
    id,
    method: 'tools/call',
    params: { name: 'echo', arguments: { message: `${record} is about ${query}` }, _meta },
  }));
  return { ...target, bodies, expected: 'is about', headers: { ...HEADERS, ...target.headers, ...headers } };
}

async function inSession(target: Contender): Promise<Contender> {
  const params = { protocolVersion: LEGACY, capabilities: {}, clientInfo: CLIENT };
  const opened = await post(target, { jsonrpc: '2.0', id: 'open', method: 'initialize', params });
  const session = calling(target, {
    'mcp-protocol-version': LEGACY,
    'mcp-session-id': opened.headers.get('mcp-session-id') ?? '',
  });
  await post(session, { jsonrpc: '2.0', method: 'notifications/initialized' });
  return session;
}

function stateless(target: Contender): Promise<Contender> {
  const _meta = {
    'io.modelcontextprotocol/protocolVersion': MODERN,
    'io.modelcontextprotocol/clientInfo': CLIENT,
    'io.modelcontextprotocol/clientCapabilities': {},
  };
  return Promise.resolve(
    calling(target, { 'mcp-protocol-version': MODERN, 'mcp-method': 'tools/call', 'mcp-name': 'echo' }, _meta),
  );
}

export async function mcp(): Promise<void> {
  const { ws, target } = await newBench(await (await install('postgres')).start());
  const everything = await startEverything();
  atEnd(everything.close);
  const cases = [
    { label: `${MODERN}, an SDK server`, name: 'sdk', url: `${await startUpstream('mcp')}/mcp`, open: stateless },
    { label: `${LEGACY}, \`server-everything\``, name: 'everything', url: everything.url, open: inSession },
  ];
  for (const { label, name, url, open } of cases) {
    await allowServer(ws, name, url);
    const direct = await open({ url, bodies: [] });
    const gateway = await open(
      target(`/api/v1/firewall/mcp/${name}`, [], { headers: { 'x-sluice-run-id': RUN_SLOT } }),
    );
    const rates = await race({ direct, gateway });
    reportRates(
      `MCP call through the gateway (${label})`,
      rates.gateway.rate,
      'direct',
      rates.direct.rate,
      atLeast(0.4, 0.6),
    );
  }
}
