import { ToolMessage } from '@langchain/core/messages';
import { type AgentMiddleware, createMiddleware } from 'langchain';
import { CallRefused } from '../errors.js';
import { runGuarded } from '../guard.js';
import { type AdapterOptions, forCall, messageFeed } from './shared.js';

/** Guards every tool of a LangChain agent. A refusal reaches the model as the tool's error. */
export function sluiceMiddleware(options: AdapterOptions = {}): AgentMiddleware {
  const tell = messageFeed(options);
  return createMiddleware({
    name: 'Sluice',
    async wrapToolCall(request, handler) {
      const { name, id = '', args } = request.toolCall;
      await tell(request.state.messages.filter(({ type }) => type === 'human').map(({ content }) => content));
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
        if (!(error instanceof CallRefused)) throw error;
        return new ToolMessage({ name, tool_call_id: id, status: 'error', content: error.message });
      }
      return answer as NonNullable<typeof answer>;
    },
  });
}
