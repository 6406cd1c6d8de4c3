import { expect, test } from 'vitest';
import { gemini } from './gemini';
import { openai } from './openai';

function located(dialect, base, target, model?) {
  const { origin, pathname, search } = new URL(base);
  const site = { origin, basePath: pathname.replace(/\/$/, ''), query: search.slice(1), region: null };
  const [path, query = ''] = target.split('?');
  const usual = { path: site.basePath + path, query: [site.query, query].filter(Boolean).join('&') };
  const address = { ...usual, ...dialect.locate(site, { path, query, model }) };
  return address.path + (address.query && `?${address.query}`);
}

const GEMINI = '/v1beta/models/m:countTokens';
const VERTEX = '/v1/projects/p/locations/l/publishers/google/models/m:countTokens';

test.each([
  ['https://generativelanguage.googleapis.com', VERTEX, GEMINI],
  ['https://generativelanguage.googleapis.com/v1', GEMINI, '/v1/models/m:countTokens'],
  ['https://gateway.example/google', GEMINI, `/google${GEMINI}`],
  ['https://gateway.example', VERTEX, VERTEX],
  ['https://us-east5-aiplatform.googleapis.com', VERTEX, VERTEX],
  ['https://aiplatform.googleapis.com', GEMINI, '/v1beta1/publishers/google/models/m:countTokens'],
  ['https://aiplatform.googleapis.com/v1/projects/p/locations/l/publishers/google', GEMINI, VERTEX],
  [
    'https://aiplatform.googleapis.com/v1/projects/p/locations/l',
    '/v1beta/models',
    '/v1beta1/publishers/google/models',
  ],
  ['https://aiplatform.googleapis.com/v1/projects/p/locations/l', VERTEX.replace('/p/', '/models/'), VERTEX],
])('Gemini at %s: %s', (base, target, expected) => {
  expect(located(gemini, base, target)).toBe(expected);
});

const CHAT = '/chat/completions';
const DATED = '?api-version=2024-10-21';

test.each([
  ['https://acme.openai.azure.com', CHAT, `/openai/v1${CHAT}`],
  ['https://acme.openai.azure.com', CHAT + DATED, `/openai/deployments/m${CHAT}${DATED}`],
  ['https://acme.openai.azure.com/openai', `/responses${DATED}`, `/openai/responses${DATED}`],
  [
    `https://gateway.example/eu/openai${DATED}`,
    `${CHAT}?api-version=2023-05-15`,
    `/eu/openai/deployments/m${CHAT}${DATED}`,
  ],
  ['https://acme.openai.azure.com/openai/deployments/own', CHAT + DATED, `/openai/deployments/own${CHAT}${DATED}`],
  ['https://acme.openai.azure.com/openai/v1', CHAT + DATED, `/openai/v1${CHAT}`],
  ['https://api.groq.com/openai/v1', CHAT, `/openai/v1${CHAT}`],
  ['https://gateway.example/openai', CHAT, `/openai${CHAT}`],
  ['https://api.deepseek.com', CHAT, CHAT],
])('OpenAI at %s: %s', (base, target, expected) => {
  expect(located(openai, base, target, 'm')).toBe(expected);
});
