import { countOf, isObject, type Json, objectOf, objectsOf, stringOf } from '../json';
import { type Extras, STANDARD, type Usage } from '../usage';

const countFor = (details: unknown, modality: string): number =>
  countOf(objectsOf(details).find((each) => each.modality === modality)?.tokenCount);

/** Gemini names a tier as `flex`, and Vertex as `ON_DEMAND_FLEX`. Capacity that was bought has no price of its own. */
const modeOf = (tier: unknown): string | undefined =>
  stringOf(tier) ? (/flex|priority/.exec(stringOf(tier).toLowerCase())?.[0] ?? STANDARD) : undefined;

/** Up to Gemini 2.5 a grounded prompt is billed once, and from 3 on each of its queries is. */
function searchesIn(chunks: Json[]): number {
  const queries = new Set(
    chunks
      .flatMap(({ candidates }) => objectsOf(candidates))
      .flatMap(({ groundingMetadata }) => objectOf(groundingMetadata).webSearchQueries ?? []),
  );
  return /^gemini-[12]\./.test(stringOf(chunks.at(-1)?.modelVersion)) ? Math.min(queries.size, 1) : queries.size;
}

/** A stream's counts are running totals. */
export function readUsage(chunks: Json[]): Usage | undefined {
  const usage = chunks.findLast(({ usageMetadata }) => isObject(usageMetadata))?.usageMetadata;
  if (!isObject(usage)) return undefined;
  const thoughts = countOf(usage.thoughtsTokenCount);
  return {
    tokens: {
      input_tokens: countOf(usage.promptTokenCount) + countOf(usage.toolUsePromptTokenCount),
      output_tokens: countOf(usage.candidatesTokenCount) + thoughts,
      reasoning_tokens: thoughts,
      cache_read_tokens: countOf(usage.cachedContentTokenCount),
      input_audio_tokens: countFor(usage.promptTokensDetails, 'AUDIO'),
      output_audio_tokens: countFor(usage.candidatesTokensDetails, 'AUDIO'),
      output_image_tokens: countFor(usage.candidatesTokensDetails, 'IMAGE'),
    },
    mode: modeOf(usage.serviceTier ?? usage.trafficType),
    web_searches: searchesIn(chunks),
  };
}

export const extras = ({ serviceTier }: Json): Extras => ({ mode: modeOf(serviceTier) });
