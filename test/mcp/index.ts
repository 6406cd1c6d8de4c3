import {
  Client,
  type ClientCapabilities,
  StreamableHTTPClientTransport,
  type Transport,
} from '@modelcontextprotocol/client';
import { onTestFinished } from 'vitest';
import { eventually, newWorkspace, type TestWorkspace } from '../harness';
import * as fixture from './upstream';

export { text, tool } from './upstream';

export const SERVERS = '/firewall/mcp_servers';
export const ERAS = ['legacy', 'modern'] as const;
type Era = (typeof ERAS)[number];

export async function startUpstream(...args: Parameters<typeof fixture.startUpstream>) {
  const upstream = await fixture.startUpstream(...args);
  onTestFinished(upstream.close);
  return upstream;
}

/** Adds a server, syncs it and approves all its tools. Gives its path. */
export async function addServer(ws: TestWorkspace, name: string, url: string, fields: object = {}) {
  const { id } = await ws.ok.post(SERVERS, { name, url, owner_team: 'Platform', ...fields });
  await ws.ok.post(`${SERVERS}/${id}/sync`);
  await ws.ok.post(`${SERVERS}/${id}/approve`, { tools: 'all' });
  return `${SERVERS}/${id}`;
}

/** The official client, in one era. */
export async function connectOver(
  transport: Transport,
  era: Era,
  capabilities?: ClientCapabilities,
  prepare?: (client: Client) => void,
) {
  const mode = era === 'modern' ? { pin: '2026-07-28' } : 'legacy';
  const client = new Client({ name: 'test', version: '1' }, { capabilities, versionNegotiation: { mode } });
  prepare?.(client);
  onTestFinished(() => client.close());
  await client.connect(transport);
  return Object.assign(client, {
    call: (name: string, args: object = {}, options?: object): Promise<any> =>
      client.callTool({ name, arguments: { ...args } }, options),
    names: async () => (await client.listTools()).tools.map(({ name }) => name),
  });
}

interface Connecting {
  era?: Era;
  server?: string;
  headers?: Record<string, string>;
  capabilities?: ClientCapabilities;
}

export function connect(
  sluice: { url: string },
  { key }: { key: string },
  { era = 'legacy', server, headers, capabilities }: Connecting = {},
) {
  const url = new URL(`${sluice.url}/api/v1/firewall/mcp${server ? `/${server}` : ''}`);
  const requestInit = { headers: { authorization: `Bearer ${key}`, ...headers } };
  return connectOver(new StreamableHTTPClientTransport(url, { requestInit }), era, capabilities);
}

/** A workspace with one approved server named `crm`, and a client whose held calls return at once. */
export async function withCrm(tools: any[], options: Connecting & Parameters<typeof fixture.startUpstream>[1] = {}) {
  const [ws, upstream] = await Promise.all([newWorkspace(), startUpstream(tools, options)]);
  const path = await addServer(ws, 'crm', upstream.url);
  const agent = await ws.newAgent({ hold_seconds: 0 });
  return { ws, upstream, path, agent, client: await connect(ws, agent, options) };
}

export const addRule = (ws: TestWorkspace, tool_name_glob: string, verdict: string, fields: object = {}) =>
  ws.ok.post('/firewall/rules', { label: `${verdict} ${tool_name_glob}`, tool_name_glob, verdict, ...fields });

/** Decides the one approval that is waiting, or soon will be. */
export async function decideWaiting(ws: TestWorkspace, ruling: object = { decision: 'approve' }) {
  const id = await eventually(async () => (await ws.ok.get('/firewall/approvals?state=pending')).items[0].id);
  await ws.ok.post(`/firewall/approvals/${id}/decision`, ruling);
  return id;
}

export const said = (result: any): string => result.content.map((block: any) => block.text).join('');
export const outcome = (result: any) => result._meta?.['sluice/decision'];
