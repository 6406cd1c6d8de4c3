import { runGuarded } from '../guard.js';
import { hasReplyTool, REPLY_TOOL, replyToApprover, toldOf } from './reply.js';
import { type AdapterOptions, forCall } from './shared.js';

interface Details {
  toolCall?: { callId: string };
  signal?: AbortSignal;
}

interface FunctionTool {
  type: 'function';
  name: string;
  invoke(runContext: unknown, input: string, details?: Details): Promise<unknown>;
}

function replyTool(options: AdapterOptions): object {
  const { name, description, schema } = REPLY_TOOL;
  return {
    ...{ type: 'function', name, description, parameters: schema, strict: true },
    needsApproval: async () => false,
    isEnabled: async () => true,
    invoke: (_: unknown, input: string) => replyToApprover(JSON.parse(input), options),
  };
}

/** Guards the function tools of the OpenAI Agents SDK. A refusal reaches the model as the tool's output. */
export function guardAgentTools<Tool extends { type: 'function'; name: string }>(
  tools: Tool[],
  options: AdapterOptions = {},
): Tool[] {
  const guarded = tools.map((tool) => {
    const inner = tool as unknown as FunctionTool;
    const invoke: FunctionTool['invoke'] = async (runContext, input, details) => {
      try {
        return await runGuarded(
          // A copy of the details, since the runner ties the input that it parsed to the original.
          (args, { signal }) => inner.invoke(runContext, JSON.stringify(args), { ...details, signal }),
          JSON.parse(input || '{}'),
          forCall(options, tool.name, details?.toolCall?.callId, details?.signal),
        );
      } catch (error) {
        return toldOf(error, options);
      }
    };
    return { ...tool, invoke };
  });
  return hasReplyTool(options) ? [...guarded, replyTool(options) as Tool] : guarded;
}
