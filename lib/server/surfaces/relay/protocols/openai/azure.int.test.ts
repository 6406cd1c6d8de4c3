import { AzureOpenAI, toFile } from 'openai';
import { expect, test } from 'vitest';
import { newCloud } from '@/test/clouds';
import { clientsFor, eventsOf, PROVIDER_KEY } from '@/test/relay';

const apiVersion = '2024-10-21';
const messages = [{ role: 'user', content: 'Hi' }];
const turn = { calls: ['wipe', 'lookup'].map((name) => ({ name, arguments: {} })) };

async function newAzure(path) {
  const cloud = await newCloud('openai', { path });
  const options = { baseURL: `${cloud.ws.url}/openai`, apiKey: cloud.agent.key, apiVersion, maxRetries: 0 };
  return { ...cloud, options, azure: new AzureOpenAI(options) };
}

test('Azure’s client reaches its deployment, with every call judged', async () => {
  const { ws, azure, say, requests } = await newAzure('');
  say(turn, turn, turn, { raw: { body: { data: [{ embedding: [0.5] }], usage: { prompt_tokens: 1 } } } });
  const asked = { model: 'gpt-4o', messages };
  const replies = [
    await azure.chat.completions.create(asked),
    await azure.chat.completions.stream(asked).finalChatCompletion(),
  ];
  for (const { choices } of replies)
    expect(choices[0].message.tool_calls).toMatchObject([{ function: { name: 'lookup' } }]);
  const { output } = await azure.responses.create({ model: 'gpt-4o', input: 'Hi' });
  expect(output.flatMap(({ name }) => name ?? [])).toEqual(['lookup']);
  await azure.embeddings.create({ model: 'vectors', input: 'Hi', encoding_format: 'float' });

  const paths = [
    'deployments/gpt-4o/chat/completions',
    'deployments/gpt-4o/chat/completions',
    'responses',
    'deployments/vectors/embeddings',
  ];
  expect(requests.map(({ path }) => path)).toEqual(paths.map((path) => `/openai/${path}?api-version=${apiVersion}`));
  expect(requests.map(({ headers }) => headers['api-key'])).toEqual(paths.map(() => PROVIDER_KEY));
  expect((await eventsOf(ws, 'type=model_call'))[0].cost_usd).toBeCloseTo(0.00045, 6);
  await expect(azure.batches.list()).rejects.toMatchObject({ status: 403, code: 'not_inspectable' });
});

test('at another provider, the deployment is the model that runs', async () => {
  const { ws, options, say, requests } = await newAzure('/v1');
  const azure = new AzureOpenAI({ ...options, deployment: 'cheap' });
  await azure.chat.completions.create({ model: 'dear', messages });
  expect(requests).toMatchObject([{ path: '/v1/chat/completions', body: { model: 'cheap' } }]);
  expect(requests[0].headers['api-key']).toBeUndefined();

  say({ raw: { body: { text: 'Hello.' } } });
  await azure.audio.transcriptions.create({ model: 'dear', file: await toFile(Buffer.from('sound'), 'a.wav') });
  expect(requests[1].bytes.toString()).toMatch(/name="model"\s+cheap/);
  expect(await eventsOf(ws, 'type=model_call')).toMatchObject([{ model: 'cheap' }, { model: 'cheap' }]);
});

test('OpenAI’s client reaches a deployment at Azure, whose check lists its models', async () => {
  const { ws, agent, say, requests, providerPath } = await newAzure(`/openai?api-version=${apiVersion}`);
  await clientsFor(ws.url, agent.key).openai.chat.completions.create({ model: 'gpt-4o', messages });
  say({ raw: { body: { data: [{ id: 'gpt-4o' }] } } });
  expect(await ws.ok.post(`${providerPath}/check`)).toMatchObject({ ok: true, models: ['gpt-4o'] });
  expect(requests.map(({ path }) => path)).toEqual([
    `/openai/deployments/gpt-4o/chat/completions?api-version=${apiVersion}`,
    `/openai/models?api-version=${apiVersion}`,
  ]);
});
