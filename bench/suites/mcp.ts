import { type Contender, race, reportRates } from '../measure';
import { startUpstream } from '../peers/start-upstream';
import { CALLS, install, newBench } from '../sluice';
import { RUN_SLOT } from '../workload';

const VERSION = '2026-07-28';
const HEADERS = {
  accept: 'application/json, text/event-stream',
  'mcp-protocol-version': VERSION,
  'mcp-method': 'tools/call',
  'mcp-name': 'lookup',
};
const META = {
  'io.modelcontextprotocol/protocolVersion': VERSION,
  'io.modelcontextprotocol/clientInfo': { name: 'bench', version: '1' },
  'io.modelcontextprotocol/clientCapabilities': {},
};

async function assertResult({ url, headers, bodies }: Contender): Promise<void> {
  const response = await fetch(url, {
    method: 'POST',
    headers: { 'content-type': 'application/json', ...headers },
    body: JSON.stringify(bodies[0]),
  });
  const text = await response.text();
  if (!text.includes('is about:')) throw new Error(`${url} did not run the tool: ${text}`);
}

export async function mcp(): Promise<void> {
  const url = `${await startUpstream('mcp')}/mcp`;
  const { ws, target } = await newBench(await (await install('postgres')).start());
  const { id } = (await ws.ok.post('/firewall/mcp_servers', { name: 'records', url, owner_team: 'Platform' })) as {
    id: string;
  };
  await ws.ok.post(`/firewall/mcp_servers/${id}/sync`);
  await ws.ok.post(`/firewall/mcp_servers/${id}/approve`, { tools: 'all' });

  const bodies = CALLS.slice(0, 2000).map(({ arguments: { record, query } }, index) => ({
    jsonrpc: '2.0',
    id: index,
    method: 'tools/call',
    params: { name: 'lookup', arguments: { record, query }, _meta: META },
  }));
  const direct = { url, bodies, headers: HEADERS };
  const gateway = target('/api/v1/firewall/mcp/records', bodies, {
    headers: { ...HEADERS, 'x-sluice-run-id': RUN_SLOT },
  });
  for (const contender of [direct, gateway]) await assertResult(contender);
  const rates = await race({ direct, gateway });
  reportRates('MCP call through the gateway', rates.gateway.rate, 'direct', rates.direct.rate);
}
