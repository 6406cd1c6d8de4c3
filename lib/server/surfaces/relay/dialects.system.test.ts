import { expect, onTestFinished, test } from 'vitest';
import { openRuntime } from '@/lib/server/main/open-runtime';
import { readEnv } from '@/lib/server/platform/env';
import { createApi } from '@/lib/server/platform/http/api';
import { fromWebRequest, toWebResponse } from '@/lib/server/platform/http/web-adapter';
import { createLogger } from '@/lib/server/platform/logger';
import { startServer } from '@/test/harness';
import { renderTurn } from '@/test/mock-provider/replies';
import { eventsOf, newRelay } from '@/test/relay';
import { openai } from './protocols/openai';
import { chat } from './protocols/openai/chat';
import { routesOf } from './routes';

const madeUp = {
  ...openai,
  keysIn: (request) => [request.query.get('key')],
  plainRoutes: [],
  conversations: [
    {
      path: '/made-up/{model}:{action}',
      summary: 'A made-up API',
      protocol: chat,
      target: ({ params: { model, action } }) => ({
        model,
        stream: action === 'stream',
        path: `/deployed/${model}`,
        query: '',
      }),
    },
  ],
};

test('a dialect alone decides its path, and where the key, the model and the stream flag are', async () => {
  const server = await startServer({ database: 'postgres' });
  const { ws, agent, say, requests } = await newRelay({ server, key: { on_deny: 'reply' } });
  await ws.ok.post('/firewall/rules', { label: 'No wiping', verdict: 'deny', tool_name_glob: 'wipe' });
  const env = readEnv({ ...server.storage.env, SLUICE_ALLOW_HOSTS: '127.0.0.1' });
  const { runtime, close } = await openRuntime(env, createLogger('silent'));
  onTestFinished(close);
  const api = createApi(runtime, routesOf(madeUp));
  expect([api.owns('/made-up/house-1:stream'), api.owns('/made-up')]).toEqual([true, false]);

  const frames = renderTurn('chat', { calls: [{ name: 'wipe', arguments: {} }] }).frames();
  say({ raw: { body: frames.join(''), headers: { 'content-type': 'text/plain' } } });
  const request = new Request(`${server.url}/made-up/house-1:stream?key=${agent.key}`, {
    method: 'POST',
    body: '{"messages": []}',
  });
  const response = toWebResponse(await api.handle(fromWebRequest(request)));

  expect(response.headers.get('content-type')).toContain('text/event-stream');
  expect(await response.text()).toContain('Sluice blocked the call to wipe.');
  expect(requests.map(({ path }) => path)).toEqual(['/v1/deployed/house-1']);
  expect(await eventsOf(ws, 'type=model_call')).toMatchObject([{ model: 'house-1' }]);
});
