import {
  type CallToolRequestParams,
  type CallToolResult,
  isInputRequiredResult,
  ProtocolError,
  type Server,
  type ServerContext,
  type Tool,
} from '@modelcontextprotocol/server';
import { isObject } from '@/lib/engine/values/json-path';
import { requireExactNumbers } from './exact-numbers';
import { gather, patiently } from './gather';
import { govern, unknownName } from './govern';
import { takeReply } from './hold';
import { type Proxy, resolveName } from './proxy';
import { Refusal } from './refusal';
import { forwardedMeta } from './request-meta';
import { usableOutputSchema, withReadableSchemas } from './schemas';
import { withCaller } from './with-caller';

/** Every listing asks the server first. One that does not answer is listed from its pins. */
export async function listTools(proxy: Proxy): Promise<Tool[]> {
  const all = await gather(proxy, async (source) => {
    // Among many servers, one that has nothing for this key is not troubled.
    if (proxy.joined && !(await source.gate.offer({ kind: 'tool', context: proxy.context })).allowed) return [];
    const inspection = await patiently(proxy, source.link.inspectTools(source.gate.inspect));
    const { intact: names, hashes, tools: listed = [] } = inspection ?? {};
    const { tools, as_listed } = await source.gate.offer({ kind: 'tool', names, hashes, context: proxy.context });
    const wanted = new Set<unknown>(as_listed);
    const unreviewed = listed.filter((tool) => isObject(tool) && wanted.delete(tool.name));
    const offered = [...tools, ...unreviewed] as Tool[];
    return proxy.joined?.nameTools(source, offered) ?? offered;
  });
  return withReadableSchemas(all);
}

export async function callTool(
  proxy: Proxy,
  server: Server,
  params: CallToolRequestParams,
  ctx: ServerContext,
): Promise<CallToolResult> {
  const target = resolveName(proxy, 'tool', params.name);
  if (!target) {
    await proxy.joined?.logUnknown(params.name, proxy.context);
    throw unknownName({ kind: 'tool', name: params.name });
  }
  const { source, name } = target;
  const { reply, args } = takeReply(params.arguments);
  const traceparent = ctx.mcpReq._meta?.traceparent;
  const use = { kind: 'tool', name, arguments: args, context: proxy.context, traceparent } as const;
  const sent = (replaced = args): Record<string, unknown> => ({
    name,
    arguments: replaced,
    ...forwardedMeta(ctx),
  });
  try {
    requireExactNumbers(params.arguments);
    const result = await withCaller(proxy, ctx, params.name, (caller) =>
      govern({ source, use, method: 'tools/call', params: sent, reply }, caller),
    );
    if (isInputRequiredResult(result) || result.structuredContent === undefined) return result as CallToolResult;
    const listedSchema = usableOutputSchema(proxy.pinnedTool(params.name)?.outputSchema);
    return server.projectCallToolResult(result as CallToolResult, listedSchema);
  } catch (error) {
    if (error instanceof ProtocolError) throw error;
    return (error instanceof Refusal ? error : new Refusal(proxy.explain(error), { outcome: 'failed' })).toToolError();
  }
}
