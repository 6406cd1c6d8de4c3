import { fromJsonSchema, McpServer, ResourceTemplate } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { asking, conformanceTools, embedded, form, image } from './conformance-tools';
import { serveOnLoopback } from './loopback';
import { sdkHandler } from './sdk-handler';
import { text } from './upstream';

const prompt = (...contents: any[]) => ({
  messages: contents.map((content) => ({
    role: 'user' as const,
    content: typeof content === 'string' ? { type: 'text', text: content } : content,
  })),
});

const SCHEMAS = {
  json_schema_2020_12_tool: fromJsonSchema({
    $schema: 'https://json-schema.org/draft/2020-12/schema',
    type: 'object',
    $defs: { address: { $anchor: 'addressDef', type: 'object' } },
    properties: { name: { type: 'string' }, address: { $ref: '#/$defs/address' } },
    allOf: [{ anyOf: [{ required: ['name'] }, { required: ['address'] }] }],
    if: { required: ['name'] },
    then: { required: ['address'] },
    else: { maxProperties: 1 },
    additionalProperties: false,
  }),
  test_custom_headers: fromJsonSchema({
    type: 'object',
    properties: { region: { type: 'string', 'x-mcp-header': 'Region' } as object },
  }),
};

function addContent(product: McpServer) {
  const described = { description: 'For the conformance suite.' };
  const plain = (uri: URL) => ({
    contents: [{ uri: uri.href, mimeType: 'text/plain', text: `The text of ${uri.href}` }],
  });
  product.registerResource('text', 'test://static-text', described, plain);
  product.registerResource('watched', 'test://watched-resource', described, plain);
  product.registerResource('binary', 'test://static-binary', described, (uri) => ({
    contents: [{ uri: uri.href, mimeType: image.mimeType, blob: image.data }],
  }));
  product.registerResource(
    'template',
    new ResourceTemplate('test://template/{id}/data', { list: undefined }),
    described,
    plain,
  );
  product.registerPrompt('test_simple_prompt', described, () => prompt('A prompt.'));
  product.registerPrompt('test_prompt_with_image', described, () => prompt(image, 'Look.'));
  product.registerPrompt(
    'test_prompt_with_arguments',
    { ...described, argsSchema: z.object({ arg1: z.string(), arg2: z.string() }) },
    ({ arg1, arg2 }) => prompt(`${arg1} ${arg2}`),
  );
  product.registerPrompt(
    'test_prompt_with_embedded_resource',
    { ...described, argsSchema: z.object({ resourceUri: z.string() }) },
    ({ resourceUri }) => prompt(embedded(resourceUri), 'Read.'),
  );
  const askContext = asking({ user_context: form({ context: { type: 'string' } }) }, undefined, prompt);
  product.registerPrompt('test_input_required_result_prompt', described, (ctx: any) => askContext(ctx, {}));
  product.server.setRequestHandler('resources/subscribe', () => ({}));
  product.server.setRequestHandler('resources/unsubscribe', () => ({}));
  product.server.setRequestHandler('completion/complete', () => ({ completion: { values: ['paris'] } }));
}

/** A server on the official SDK that has what the suite's scenarios call, in both eras. */
export async function startConformanceServer() {
  const handler = sdkHandler(() => {
    const product = new McpServer(
      { name: 'conformance', version: '1' },
      { capabilities: { logging: {}, completions: {}, resources: { subscribe: true } } },
    );
    const tools = {
      ...conformanceTools,
      test_trigger_tool_change: () => (handler.modern.notify.toolsChanged(), text('Announced.')),
      test_trigger_prompt_change: () => (handler.modern.notify.promptsChanged(), text('Announced.')),
    };
    for (const [name, run] of Object.entries<(typeof conformanceTools)[string]>(tools)) {
      product.registerTool(name, { description: name, inputSchema: z.looseObject({}) }, (args, ctx) => run(ctx, args));
    }
    for (const [name, inputSchema] of Object.entries(SCHEMAS))
      product.registerTool(name, { description: name, inputSchema }, (): any => text('Done.'));
    addContent(product);
    return product;
  });
  const http = await serveOnLoopback((request) => handler.fetch(request));
  return { url: `${http.origin}/mcp`, close: http.close };
}
