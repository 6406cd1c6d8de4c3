import { applyOutcomes, keepingAll, removedCalls } from '../../calls';
import { omit, stringOf, type Json } from '../../json';
import type { Outcome, ToolCall, Transcript } from '../../protocol';
import { forcesTool } from '../tool-choice';
import { answersTo, isCall, isKnownCall, withArguments } from './items';
import { itemsOf } from './request';

const MODELS_ITEM =
  /^(?:reasoning|item_reference|mcp_approval_request|mcp_list_tools|program(?:_output)?|multi_agent_call_output|.+_call)$/;
/** Their results have no room for words. */
const WORDLESS = ['computer_call', 'tool_search_call'];

/** The provider cannot look up reasoning that it did not store, nor take the ids of what followed it. */
function withoutLostReasoning(items: Json[]): Json[] {
  const isLost = ({ type, encrypted_content }: Json): boolean => type === 'reasoning' && !encrypted_content;
  if (!items.some(isLost)) return items;
  return items.filter((item) => !isLost(item)).map((item) => (item.call_id || item.role ? omit(item, 'id') : item));
}

interface Output {
  request: Json;
  items: Json[];
  calls: ToolCall[];
  cutShort: boolean;
}

export function entriesOfOutput({ request, items, calls, cutShort }: Output, outcomes: Outcome[]): Json[] | undefined {
  if (!calls.every(isKnownCall) || (cutShort && calls.some((call) => !call.arguments))) return undefined;
  const said = applyOutcomes(items, keepingAll(calls, outcomes), isCall, withArguments);
  const removed = removedCalls(calls, outcomes);
  return [
    ...(request.store === false ? withoutLostReasoning(said) : said),
    ...answersTo(removed),
    ...removed.flatMap(({ type, notice }) => (WORDLESS.includes(type) ? { role: 'user', content: notice } : [])),
  ];
}

export const transcript: Transcript = {
  entriesOf: ({ input }) => itemsOf(input),
  withEntries: (request, input) => ({ ...request, input }),
  isModels: ({ role, type, execution }) =>
    role === 'assistant' || MODELS_ITEM.test(stringOf(type)) || execution === 'server',
  forcesTool,
  withToolChoice: (request, tool_choice) => ({ ...request, tool_choice }),
  chainedTo: (request, previous_response_id) => ({ ...request, previous_response_id }),
};
