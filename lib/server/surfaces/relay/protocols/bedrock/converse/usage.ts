import { countOf, isObject, type Json, objectOf, objectsOf, stringOf } from '../../json';
import { type Extras, STANDARD, type Usage } from '../../usage';

/** Of a request or a reply. Reserved capacity is bought beforehand, and has no price of its own. */
function modeOf({ serviceTier, performanceConfig }: Json): string | undefined {
  const tier = stringOf(objectOf(serviceTier).type);
  if (objectOf(performanceConfig).latency === 'optimized') return 'optimized';
  return tier === 'default' || tier === 'reserved' ? STANDARD : tier || undefined;
}

/** Of a whole reply, or a stream's `metadata`. */
export function readUsage(holder: Json | undefined): Usage | undefined {
  const usage = holder?.usage;
  if (!holder || !isObject(usage)) return undefined;
  const read = countOf(usage.cacheReadInputTokens);
  const written = countOf(usage.cacheWriteInputTokens);
  return {
    tokens: {
      input_tokens: countOf(usage.inputTokens) + read + written,
      output_tokens: countOf(usage.outputTokens),
      cache_read_tokens: read,
      cache_write_tokens: written,
      cache_write_1h_tokens: countOf(objectsOf(usage.cacheDetails).find(({ ttl }) => ttl === '1h')?.inputTokens),
    },
    mode: modeOf(holder),
  };
}

export const extras = (request: Json): Extras => ({ mode: modeOf(request) });
