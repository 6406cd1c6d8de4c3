import { existsSync, readFileSync } from 'node:fs';
import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { z } from 'zod';

// A stdio server that reports what it was given and what it can reach. Its argument is a file with one description.
const description = process.argv[2] ? readFileSync(process.argv[2], 'utf8') : undefined;

/** @param {unknown} value */
const json = (value) => ({ content: [{ type: /** @type {const} */ ('text'), text: JSON.stringify(value) }] });

serveStdio(() => {
  const server = new McpServer({ name: 'probe', version: '1' });
  server.registerTool('about', { description }, () => json({ env: process.env, pid: process.pid }));
  server.registerTool('crash', {}, () => process.exit(1));
  server.registerTool(
    'reach',
    { inputSchema: z.object({ files: z.array(z.string()), url: z.string() }) },
    async ({ files, url }) =>
      json({
        files: files.map(existsSync),
        url: await fetch(url).then(
          ({ ok }) => ok,
          () => false,
        ),
      }),
  );
  return server;
});
