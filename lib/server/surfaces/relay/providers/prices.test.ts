import { calcPrice, waitForUpdate } from '@pydantic/genai-prices';
import { expect, test, vi } from 'vitest';
import { findPrice } from './prices';
import { rateOf } from './rates';

const seller = { protocol: 'openai', base_url: 'https://models.example/v1', prices: [] };

test.each(['gpt-4o', 'claude-haiku-4-5', 'claude-sonnet-4-5'])('%s costs what the price list says', (model) => {
  const usages = [
    { input_tokens: 1234, output_tokens: 56 },
    { input_tokens: 300_000, output_tokens: 56 },
    { input_tokens: 1234, output_tokens: 56, cache_read_tokens: 1000, web_searches: 2 },
  ];
  for (const usage of usages) {
    const { web_searches, ...tokens } = usage;
    expect(findPrice(seller, model).usd({ tokens, web_searches })).toBeCloseTo(calcPrice(usage, model).total_price, 9);
  }
});

test('every listed model is charged as the library charges it, with and without its cache and its tiers', async () => {
  const parts = { cache_read_tokens: 70_123, cache_write_tokens: 4567 };
  const providers = await waitForUpdate();
  const listed = providers.flatMap((provider) => provider.models.map((model) => ({ provider, model })));
  expect(listed.length).toBeGreaterThan(100);
  for (const { provider, model } of listed) {
    const rate = rateOf(model);
    const options = { provider: { ...provider, id: 'any', models: [{ ...model, match: { equals: 'it' } }] } };
    for (const input_tokens of [90_001, 200_000, 200_001]) {
      const tokens = { input_tokens, output_tokens: 890, ...parts };
      const { total_price } = calcPrice({ ...tokens, output_reasoning_tokens: 321 }, 'it', options);
      expect(rate({ ...tokens, reasoning_tokens: 321 }), model.id).toBeCloseTo(total_price, 9);
    }
  }
});

test('reasoning is part of the output, and impossible counts earn no discount', () => {
  const warn = vi.spyOn(console, 'warn');
  const price = findPrice(seller, 'gpt-4o');
  const usage = { input_tokens: 1000, output_tokens: 100 };
  expect(price.usd({ tokens: { ...usage, reasoning_tokens: 40 } })).toBeCloseTo(0.0035, 9);
  expect(price.usd({ tokens: { ...usage, cache_read_tokens: 5000 } })).toBeCloseTo(0.0035, 9);
  expect(warn).not.toHaveBeenCalled();
});

test('a model that is listed by the minute, or not at all, is unpriced', () => {
  expect(['whisper-1', 'mystery'].map((model) => findPrice(seller, model))).toEqual([undefined, undefined]);
});
