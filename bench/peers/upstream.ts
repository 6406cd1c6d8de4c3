// A process of its own: a model provider that always makes one tool call, or an MCP server on the official SDK.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { serveNode } from '@/lib/server/platform/http/node-adapter';
import { fromWebResponse, toWebRequest } from '@/lib/server/platform/http/web-adapter';
import { bedrockAnswer } from '@/test/mock-provider/bedrock';
import { geminiAnswer } from '@/test/mock-provider/gemini';
import { type MockAnswer, type MockRequest, startMockProvider } from '@/test/mock-provider/server';
import { sessionIn, turnOf } from '../inputs/coding-session';
import { makeCalls } from '../workload';

const [kind, port] = [process.argv[2], Number(process.argv[3])];

function createMcpServer(): McpServer {
  const server = new McpServer({ name: 'records', version: '1' });
  const inputSchema = z.object({ message: z.string() });
  server.registerTool('echo', { inputSchema }, ({ message }) => ({ content: [{ type: 'text', text: message }] }));
  return server;
}

function answerCoder(request: MockRequest, session: string): MockAnswer {
  const { messages, input, contents } = request.body as Record<string, { role?: string }[] | undefined>;
  const turns = (messages ?? input ?? contents ?? []).filter(({ role }) => role === 'assistant' || role === 'model');
  const { text, call } = turnOf(session, turns.length);
  const turn = { text, calls: [call] };
  if (contents) return geminiAnswer(request, turn);
  if (request.path.startsWith('/openai/')) request.protocol = 'chat';
  return request.path.startsWith('/model/') ? bedrockAnswer(request, turn) : turn;
}

if (kind === 'provider') {
  // Without their URLs, which would make the calls actions that provenance may hold.
  const calls = makeCalls(1000).filter((call) => !call.arguments.url);
  let turn = 0;
  await startMockProvider((request) => {
    const session = sessionIn(request.bytes);
    if (session) return answerCoder(request, session);
    const args = calls[turn++ % calls.length]?.arguments ?? {};
    return { text: 'Let me look that up.', calls: [{ name: 'crm_read', arguments: args }] };
  }, port);
} else {
  const handler = createMcpHandler(createMcpServer);
  const server = createServer((req, res) => {
    void serveNode(
      async (request) => {
        const body = request.method === 'POST' ? (await request.bytes(Infinity)).toString() : undefined;
        return fromWebResponse(await handler.fetch(toWebRequest(request, `http://127.0.0.1:${port}`, body)));
      },
      req,
      res,
    );
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
}
