import { isObject, objectOf, objectsOf, stringOf, type Json } from '../../json';
import { type Extras, STANDARD, type Step, type Tokens, type Usage } from '../../usage';
import { asImage, askedTier, DEFAULT_IMAGE_MODEL, estimateImages, reportedUsd, tierOf, tokensOf } from '../billing';
import { runsInContainer } from './items';

/** For a session of 20 minutes. A reply does not say whether its session is new, so each is charged one. */
const CONTAINER_USD_PER_GB = 0.03;

const toolOf = ({ tools }: Json, wanted: string): Json | undefined =>
  objectsOf(tools).find(({ type }) => stringOf(type).startsWith(wanted));

/** The tools whose own fields bear on what a reply costs. */
export const pricedTools = (tools: unknown): Json[] =>
  ['image_generation', 'code_interpreter', 'shell'].flatMap<Json>((type) => toolOf({ tools }, type) ?? []);

function imageStep(tool: Json, tokens: Tokens): Step {
  return { tokens, model: stringOf(tool.model) || DEFAULT_IMAGE_MODEL, mode: STANDARD };
}

/** A hosted image is no part of the reply's `usage`. */
function imagesOf(response: Json, request: Json, items: Json[]): Pick<Usage, 'steps' | 'estimated'> {
  const images = items.filter(({ type, status }) => type === 'image_generation_call' && status !== 'failed');
  if (images.length === 0) return {};
  const tool = { ...toolOf(request, 'image_generation'), ...toolOf(response, 'image_generation') };
  const reported = tokensOf(objectOf(objectOf(response.tool_usage).image_gen));
  if (reported.output_tokens > 0) return { steps: [imageStep(tool, asImage(reported))] };
  return { steps: images.map((image) => imageStep(tool, estimateImages({ ...tool, ...image }))), estimated: true };
}

function containerFees(request: Json, items: Json[]): number {
  const used = items.filter(
    (item) => item.type === 'code_interpreter_call' || (item.type === 'shell_call' && runsInContainer(item)),
  );
  const containers = new Set(used.map((item) => item.container_id ?? objectOf(item.environment).container_id));
  const asked = objectOf(toolOf(request, 'code_interpreter')?.container ?? toolOf(request, 'shell')?.environment);
  const gigabytes = Number(/^(\d{1,3})g$/.exec(stringOf(asked.memory_limit))?.[1] ?? 1);
  return containers.size * gigabytes * CONTAINER_USD_PER_GB;
}

/** `items` are the reply's output, which a stream's last event need not repeat. */
export function readUsage(response: Json, request: Json, items: Json[]): Usage | undefined {
  const { usage } = response;
  if (!isObject(usage) && items.length === 0) return undefined;
  const count = (wanted: string): number => items.filter(({ type }) => type === wanted).length;
  return {
    tokens: tokensOf(objectOf(usage)),
    mode: isObject(usage) ? tierOf(response) : undefined,
    web_searches: count('web_search_call'),
    file_searches: count('file_search_call'),
    fees_usd: containerFees(request, items),
    reported_usd: reportedUsd(objectOf(usage)),
    ...imagesOf(response, request, items),
  };
}

export function extras(request: Json): Extras {
  const tool = toolOf(request, 'image_generation');
  return { mode: askedTier(request), steps: tool && [imageStep(tool, estimateImages(tool))] };
}
