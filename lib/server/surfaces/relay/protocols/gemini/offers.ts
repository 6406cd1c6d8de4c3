import { offerOf } from '../calls';
import { type Json, objectOf, objectsOf, omit, stringOf } from '../json';
import type { OfferFilter } from '../protocol';

const PROVIDER_RUN = new Map([
  ['googleSearch', 'web_search'],
  ['googleSearchRetrieval', 'web_search'],
  ['enterpriseWebSearch', 'web_search'],
  ['parallelAiSearch', 'web_search'],
  ['exaAiSearch', 'web_search'],
  ['urlContext', 'web_fetch'],
  ['codeExecution', 'code_execution'],
  ['fileSearch', 'file_search'],
  ['retrieval', 'file_search'],
  ['googleMaps', 'google_maps'],
]);

const orNothing = (kept: Json[]): Json[] | undefined => (kept.length > 0 ? kept : undefined);

/** What is left of one field of a tool. A single entry of `tools` may have several. */
function filterField(kind: string, value: unknown, filter: OfferFilter): unknown {
  if (kind === 'functionDeclarations')
    return orNothing(
      objectsOf(value).filter((each) =>
        filter.keep(offerOf(each, each.parameters ? 'parameters' : 'parametersJsonSchema')),
      ),
    );
  if (kind === 'mcpServers')
    return orNothing(
      objectsOf(value).filter(({ name, streamableHttpTransport }) => {
        const destination = stringOf(objectOf(streamableHttpTransport).url) || undefined;
        return filter.keep({ name: `mcp.${stringOf(name)}`, provider_run: true, destination });
      }),
    );
  if (kind === 'computerUse') return filter.keep({ name: 'computer' }) ? value : undefined;
  const name = PROVIDER_RUN.get(kind);
  if (!name) filter.uninspectable(`tools of type "${kind}"`);
  const destination = stringOf(objectOf(objectOf(value).externalApi).endpoint) || undefined;
  return !name || filter.keep({ name, provider_run: true, destination }) ? value : undefined;
}

export const declaredIn = (tools: Json[]): unknown[] =>
  tools.flatMap(({ functionDeclarations }) => objectsOf(functionDeclarations).map(({ name }) => name));

/** The provider refuses a choice among functions that are not on offer. */
function withoutChoiceOf(gone: Set<unknown>, toolConfig: Json, anyLeft: boolean): Json {
  const config = objectOf(toolConfig.functionCallingConfig);
  if (!anyLeft) return omit(toolConfig, 'functionCallingConfig');
  if (!config.allowedFunctionNames) return toolConfig;
  const allowedFunctionNames = [config.allowedFunctionNames].flat().filter((name) => !gone.has(name));
  const functionCallingConfig =
    allowedFunctionNames.length > 0 ? { ...config, allowedFunctionNames } : { mode: 'NONE' };
  return { ...toolConfig, functionCallingConfig };
}

export function filterOffers(request: Json, filter: OfferFilter): Json {
  if (request.cachedContent) filter.uninspectable('cached content, which may hold tools and their results');
  const offered = objectsOf(request.tools);
  const tools = offered.flatMap((tool): Json[] => {
    const fields = Object.entries(tool)
      .map(([kind, value]) => [kind, filterField(kind, value, filter)] as const)
      .filter(([, value]) => value !== undefined);
    return fields.length > 0 ? [Object.fromEntries(fields)] : [];
  });
  const left = new Set(declaredIn(tools));
  const gone = new Set(declaredIn(offered).filter((name) => !left.has(name)));
  const { toolConfig } = request;
  return {
    ...request,
    tools: orNothing(tools),
    toolConfig: toolConfig && gone.size > 0 ? withoutChoiceOf(gone, objectOf(toolConfig), left.size > 0) : toolConfig,
  };
}
