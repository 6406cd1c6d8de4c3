import { calcPrice, type ModelInfo, type ModelPrice } from '@pydantic/genai-prices';
import type { PriceOverride, ProviderProtocol } from '@/lib/contracts/providers';
import { NO_TOKENS, type Tokens } from '../protocols/usage';

/** What tokens cost, in dollars. */
export type Rate = (tokens: Tokens) => number;

const ANY_MODEL = { starts_with: '' };

const PROBED_TOKENS = 10_000;

/** Whether it counts only text, with parts that fit in their totals. */
function isPlain(tokens: Tokens): boolean {
  const {
    input_tokens,
    output_tokens,
    cache_read_tokens = 0,
    cache_write_tokens = 0,
    reasoning_tokens = 0,
    ...others
  } = tokens;
  const fits = cache_read_tokens + cache_write_tokens <= input_tokens && reasoning_tokens <= output_tokens;
  return fits && !Object.values(others).some(Boolean);
}

/** Learns from the exact rate what one more token of each plain kind costs. */
function flatRate(exact: Rate): Rate {
  const totals = { input_tokens: PROBED_TOKENS, output_tokens: PROBED_TOKENS };
  const per = (kind: keyof Tokens): number =>
    (exact({ ...totals, [kind]: PROBED_TOKENS }) - exact({ ...totals, [kind]: 0 })) / PROBED_TOKENS;
  const call = exact(NO_TOKENS);
  const [input, output, reasoning] = [per('input_tokens'), per('output_tokens'), per('reasoning_tokens')];
  const [read, write] = [per('cache_read_tokens'), per('cache_write_tokens')];
  return ({ input_tokens, output_tokens, cache_read_tokens = 0, cache_write_tokens = 0, reasoning_tokens = 0 }) =>
    call +
    input_tokens * input +
    output_tokens * output +
    cache_read_tokens * read +
    cache_write_tokens * write +
    reasoning_tokens * reasoning;
}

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

  // The library takes longer than judging a call does, and below a model's first tier each kind of token has one rate.
  if (tier || Array.isArray(prices)) return exact;
  const starts = Object.values(prices).flatMap((rate) =>
    typeof rate === 'object' ? rate.tiers.map(({ start }) => start) : [],
  );
  const mostInput = Math.min(...starts);
  if (mostInput < PROBED_TOKENS) return exact;
  let flat: Rate | undefined;
  return (tokens) =>
    tokens.input_tokens <= mostInput && isPlain(tokens) ? (flat ??= flatRate(exact))(tokens) : exact(tokens);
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
