import { CallRefused } from '../errors.js';
import { runGuarded } from '../guard.js';
import { hasReplyTool, REPLY_TOOL, replyToApprover, toldOf } from './reply.js';
import { type AdapterOptions, forCall, messageFeed } from './shared.js';

interface ExecutionOptions {
  toolCallId: string;
  messages: { role: string; content: unknown }[];
  abortSignal?: AbortSignal;
}

type Execute = (input: unknown, options: ExecutionOptions) => unknown;

/** A tool may yield its progress; the last value is its result. */
async function resultOf(output: unknown): Promise<unknown> {
  if (!(Symbol.asyncIterator in Object(output))) return output;
  let last: unknown;
  for await (last of output as AsyncIterable<unknown>);
  return last;
}

/** Its schema is a Standard Schema, so that nothing of the AI SDK is imported. */
function replyTool(options: AdapterOptions): object {
  const { description, schema } = REPLY_TOOL;
  const validate = (value: unknown): object => ({ value });
  const jsonSchema = { input: (): object => structuredClone(schema) };
  const inputSchema = { '~standard': { version: 1, vendor: 'sluice', validate, jsonSchema } };
  return { description, inputSchema, execute: (input: unknown) => replyToApprover(input, options) };
}

/** Guards the tools of the Vercel AI SDK. A refusal reaches the model as the tool's error. */
export function guardAiTools<Tools extends Record<string, object>>(tools: Tools, options: AdapterOptions = {}): Tools {
  const tell = messageFeed(options);
  const guarded = Object.entries(tools).map(([name, tool]) => {
    const inner = (tool as { execute?: Execute }).execute?.bind(tool);
    if (!inner) return [name, tool];
    const execute: Execute = async (input, call) => {
      await tell(call.messages.filter(({ role }) => role === 'user').map(({ content }) => content));
      return runGuarded(
        (args, { signal }) => resultOf(inner(args, { ...call, abortSignal: signal })),
        input,
        forCall(options, name, call.toolCallId, call.abortSignal),
      ).catch((error: unknown) => {
        if (error instanceof CallRefused) error.message = toldOf(error, options);
        throw error;
      });
    };
    return [name, { ...tool, execute }];
  });
  if (hasReplyTool(options)) guarded.push([REPLY_TOOL.name, replyTool(options)]);
  return Object.fromEntries(guarded) as Tools;
}
