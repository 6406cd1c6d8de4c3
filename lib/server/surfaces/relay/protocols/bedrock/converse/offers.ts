import { filterOffers as filterAnthropics } from '../../anthropic/messages/offers';
import { definitionsOf, offerOf } from '../../calls';
import { isObject, type Json, objectOf, stringOf } from '../../json';
import type { OfferFilter } from '../../protocol';

const SYSTEM_TOOLS = new Map([
  ['nova_grounding', 'web_search'],
  ['nova_code_interpreter', 'code_execution'],
]);

function keepsField([kind, value]: [string, unknown], filter: OfferFilter): boolean {
  const tool = objectOf(value);
  if (kind === 'toolSpec') return filter.keep(offerOf({ ...tool, schema: objectOf(tool.inputSchema).json }, 'schema'));
  if (kind === 'systemTool')
    return filter.keep({ name: SYSTEM_TOOLS.get(stringOf(tool.name)) ?? offerOf(tool, '').name, provider_run: true });
  if (kind !== 'cachePoint') filter.uninspectable(`tools of type "${kind}"`);
  return true;
}

const nameOf = ({ toolSpec, systemTool }: Json): unknown => objectOf(toolSpec ?? systemTool).name;

function filterConfig(config: Json, filter: OfferFilter): Json | undefined {
  const offered = definitionsOf(config.tools, 'toolConfig.tools');
  const tools = offered.filter((tool) => Object.entries(tool).every((field) => keepsField(field, filter)));
  if (tools.length === offered.length) return config;
  if (!tools.some(nameOf)) return undefined;
  const chosen = objectOf(objectOf(config.toolChoice).tool).name;
  const isGone = chosen && !tools.some((tool) => nameOf(tool) === chosen);
  return { ...config, tools, toolChoice: isGone ? undefined : config.toolChoice };
}

export function filterOffers(request: Json, filter: OfferFilter): Json {
  const { promptVariables, toolConfig, additionalModelRequestFields: further } = request;
  if (promptVariables) filter.uninspectable('a stored prompt');
  return {
    ...request,
    toolConfig: isObject(toolConfig) ? filterConfig(toolConfig, filter) : toolConfig,
    // These go to the model as they are, and are how Anthropic's own tools are offered.
    additionalModelRequestFields: isObject(further) ? filterAnthropics(further, filter) : further,
  };
}
