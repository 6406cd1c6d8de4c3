// Serves each saved tools/list answer in a folder, and checks that a client gets every tool unchanged through Sluice.
// npx tsx scripts/check-mcp-lists.ts FOLDER
import fs from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { McpToolView } from '@/lib/contracts/mcp-servers';
import { allowServer, withOwnSluice } from '@/test/mcp/own-sluice';
import { startUpstream } from '@/test/mcp/upstream';

const PAGE_SIZE = 10;
const [folder = ''] = process.argv.slice(2);
const files = folder ? fs.readdirSync(folder).filter((file) => file.endsWith('.json')) : [];
if (files.length === 0) throw new Error('Give a folder of JSON files, each {"tools": […]}.');

await withOwnSluice(async (ws) => {
  const agent = await ws.newAgent();
  for (const file of files) {
    const name = path.basename(file, '.json');
    const { tools } = JSON.parse(fs.readFileSync(path.join(folder, file), 'utf8')) as { tools: unknown[] };
    const upstream = await startUpstream(tools, { legacyOnly: true, pageSize: PAGE_SIZE });
    try {
      const added = await allowServer(ws, name, upstream.url);
      const { result } = await agent.ok.post(`/mcp/${name}`, { jsonrpc: '2.0', id: 1, method: 'tools/list' });
      const items: McpToolView[] = (await ws.ok.get(`/firewall/mcp_servers/${name}/tools?limit=1000`)).items;
      const unchecked = items.filter(({ findings }) =>
        findings.some(({ kind }) => kind === 'unchecked_arguments'),
      ).length;
      const isSame = isDeepStrictEqual(result.tools, tools);
      console.log(
        `${name}: ${added.length} of ${tools.length} imported, ${unchecked} with unchecked arguments, listed ${isSame ? 'unchanged' : 'DIFFERENTLY'}`,
      );
      if (!isSame) process.exitCode = 1;
    } finally {
      upstream.close();
    }
  }
});
