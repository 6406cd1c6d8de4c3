import { type BaseMessage, ToolMessage } from '@langchain/core/messages';
import { type AgentMiddleware, createMiddleware, tool } from 'langchain';
import { runGuarded } from '../guard.js';
import { hasReplyTool, REPLY_TOOL, replyToApprover, toldOf } from './reply.js';
import { type AdapterOptions, forCall, messageFeed } from './shared.js';

/** A summary has a source, and by custom another agent's report has a name. */
const isUsers = ({ type, name, additional_kwargs }: BaseMessage): boolean =>
  type === 'human' && !name && !additional_kwargs.lc_source;

/** Guards every tool of a LangChain agent. A refusal reaches the model as the tool's error. */
export function sluiceMiddleware(options: AdapterOptions = {}): AgentMiddleware {
  const tell = messageFeed(options);
  const reply = tool((input) => replyToApprover(input, options), REPLY_TOOL);
  return createMiddleware({
    name: 'Sluice',
    tools: hasReplyTool(options) ? [reply] : [],
    async wrapToolCall(request, handler) {
      if (request.tool === reply) return handler(request);
      const { name, id = '', args } = request.toolCall;
      await tell(request.state.messages.filter(isUsers).map(({ content }) => content));
      let answer: Awaited<ReturnType<typeof handler>> | undefined;
      try {
        await runGuarded(
          async (approved) => {
            answer = await handler({ ...request, toolCall: { ...request.toolCall, args: approved } });
            return ToolMessage.isInstance(answer) ? answer.text : answer.update;
          },
          args,
          forCall(options, name, id || undefined, request.runtime.signal),
        );
      } catch (error) {
        return new ToolMessage({ name, tool_call_id: id, status: 'error', content: toldOf(error, options) });
      }
      return answer as NonNullable<typeof answer>;
    },
  });
}
