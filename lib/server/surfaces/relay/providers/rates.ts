import { calcPrice, type ModelInfo, type ModelPrice } from '@pydantic/genai-prices';
import type { PriceOverride, ProviderProtocol } from '@/lib/contracts/providers';
import type { Tokens } from '../protocols/usage';

/** What tokens cost, in dollars. */
export type Rate = (tokens: Tokens) => number;

const ANY_MODEL = { starts_with: '' };

/** A list of one model, so that pricing a call searches nothing. */
export function rateOf({ prices, price_variants }: Pick<ModelInfo, 'prices' | 'price_variants'>, tier?: string): Rate {
  const provider = {
    id: 'one',
    name: '',
    api_pattern: '',
    models: [{ id: 'one', match: ANY_MODEL, prices, price_variants }],
  };
  const options = { provider, priceContext: tier === undefined ? undefined : { service_tier: tier } };
  const total = (counts: Record<string, number | undefined>): number =>
    calcPrice(counts, 'one', options)?.total_price ?? 0;

  const exact: Rate = ({ reasoning_tokens, ...tokens }) => {
    try {
      return total({ ...tokens, output_reasoning_tokens: reasoning_tokens });
    } catch {
      // The provider's parts exceed its totals, so no discount can be trusted.
      return total({ input_tokens: tokens.input_tokens, output_tokens: tokens.output_tokens });
    }
  };

  // The library takes longer than judging a call does, and most calls are two counts at two flat rates.
  const isFlat = !tier && !Array.isArray(prices) && Object.values(prices).every((rate) => typeof rate === 'number');
  if (!isFlat) return exact;
  const perCall = total({});
  const perInput = (total({ input_tokens: 1e6 }) - perCall) / 1e6;
  const perOutput = (total({ output_tokens: 1e6 }) - perCall) / 1e6;
  return (tokens) => {
    const { input_tokens, output_tokens, ...parts } = tokens;
    return Object.values(parts).some(Boolean)
      ? exact(tokens)
      : perCall + input_tokens * perInput + output_tokens * perOutput;
  };
}

/** Anthropic charges 1.25 times the input price to cache for five minutes, and twice it for an hour. */
export function pricesOf(override: PriceOverride, protocol: ProviderProtocol): ModelPrice {
  const { input_usd_per_mtok: input = 0, output_usd_per_mtok: output = 0 } = override;
  const written = override.cache_write_usd_per_mtok ?? input * (['anthropic', 'bedrock'].includes(protocol) ? 1.25 : 1);
  return {
    input_mtok: input,
    output_mtok: output,
    cache_read_mtok: override.cache_read_usd_per_mtok ?? input,
    cache_write_mtok: written,
    cache_write_1h_mtok: written * (2 / 1.25),
  };
}

/** The price list has no rates for Anthropic's fast mode. These are its multiples of the standard ones. */
const FAST_PREMIUMS = new Map([
  ['claude-opus-4-6', 6],
  ['claude-opus-4-7', 6],
  ['claude-opus-4-8', 2],
  ['claude-opus-5', 2],
  ['claude-opus-5-5', 2],
]);

/** How many times the standard price a mode costs, going by the model's maker. Undefined if that is not known. */
export function premiumOf(listed: ModelInfo | undefined, mode: string): ((tokens: Tokens) => number) | undefined {
  if (listed?.price_variants?.some(({ when }) => when.service_tier === mode)) {
    const [standard, inMode] = [rateOf(listed), rateOf(listed, mode)];
    return (tokens) => inMode(tokens) / standard(tokens) || 1;
  }
  // These never cost more than the standard.
  const premium =
    mode === 'flex' || mode === 'batch' ? 1 : mode === 'fast' ? FAST_PREMIUMS.get(listed?.id ?? '') : undefined;
  return premium === undefined ? undefined : () => premium;
}
