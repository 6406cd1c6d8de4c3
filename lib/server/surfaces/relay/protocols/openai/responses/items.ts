import { hash, randomUUID } from 'node:crypto';
import { hasBegun, noticeOf, readArguments, writeArguments } from '../../calls';
import { isObject, objectOf, omit, stringOf, textOf, type Json } from '../../json';
import type { Outcome, RemovedCall, ToolCall, ToolResult, HistoryItem } from '../../protocol';

/** How one type of item carries its arguments, and how it is answered when the client never saw it. */
interface CallShape {
  /** For items that carry no name of their own. */
  name?: string;
  read(item: Json): Json | undefined;
  write(args: Json, item: Json): Json;
  answer(call_id: string, notice: string): Json;
}

const inField = (field: string): Pick<CallShape, 'read' | 'write'> => ({
  read: (item) => (isObject(item[field]) ? item[field] : undefined),
  write: (args) => ({ [field]: args }),
});

const asText: Pick<CallShape, 'read' | 'write'> = {
  read: (item) => readArguments(item.arguments),
  write: (args, item) => ({ arguments: writeArguments(args, item.arguments) }),
};

const BLANK_IMAGE =
  'data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGP4DwABAQEAsTj2FAAAAABJRU5ErkJggg==';

const SHAPES = new Map<unknown, CallShape>(
  Object.entries<CallShape>({
    function_call: { ...asText, answer: (call_id, output) => ({ type: 'function_call_output', call_id, output }) },
    custom_tool_call: {
      read: (item) => ({ input: stringOf(item.input) }),
      write: (args) => ({ input: stringOf(args.input) }),
      answer: (call_id, output) => ({ type: 'custom_tool_call_output', call_id, output }),
    },
    mcp_approval_request: {
      ...asText,
      answer: (id, reason) => ({ type: 'mcp_approval_response', approval_request_id: id, approve: false, reason }),
    },
    local_shell_call: {
      name: 'local_shell',
      ...inField('action'),
      answer: (id, output) => ({ type: 'local_shell_call_output', id, output }),
    },
    shell_call: {
      name: 'shell',
      ...inField('action'),
      answer: (call_id, stderr) => ({
        type: 'shell_call_output',
        call_id,
        output: [{ stdout: '', stderr, outcome: { type: 'exit', exit_code: 1 } }],
      }),
    },
    apply_patch_call: {
      name: 'apply_patch',
      ...inField('operation'),
      answer: (call_id, output) => ({ type: 'apply_patch_call_output', call_id, status: 'failed', output }),
    },
    computer_call: {
      name: 'computer',
      read: ({ action, actions }) => ({
        ...(isObject(action) && { action }),
        ...(Array.isArray(actions) && { actions }),
      }),
      write: ({ action, actions }) => ({ action, actions }),
      answer: (call_id) => ({
        type: 'computer_call_output',
        call_id,
        output: { type: 'computer_screenshot', image_url: BLANK_IMAGE },
      }),
    },
    tool_search_call: {
      name: 'tool_search',
      read: asText.read,
      write: (args) => ({ arguments: args }),
      answer: (call_id) => ({ type: 'tool_search_output', call_id, execution: 'client', tools: [] }),
    },
  }),
);

const PROVIDER_RUN = /^(mcp|web_search|file_search|code_interpreter|image_generation|multi_agent)_call$/;

export const runsInContainer = ({ environment }: Json): boolean =>
  stringOf(objectOf(environment).type).startsWith('container');

/** Includes kinds of call that are not known yet, so that they are removed instead of passed. */
export function isCall(item: Json): boolean {
  const type = stringOf(item.type);
  if (type === 'tool_search_call') return item.execution !== 'server';
  if (type === 'shell_call') return !runsInContainer(item);
  return SHAPES.has(type) || (type.endsWith('_call') && !PROVIDER_RUN.test(type));
}

export const isKnownCall = ({ type }: ToolCall): boolean => SHAPES.has(type);

export const callIdOf = (item: Json): string => stringOf(item.call_id) || stringOf(item.id);

export function readCall(item: Json): ToolCall {
  const type = stringOf(item.type);
  const shape = SHAPES.get(type);
  return {
    id: callIdOf(item),
    type,
    name: shape?.name ?? (stringOf(item.name) || type),
    group: stringOf(item.namespace ?? item.server_label) || undefined,
    arguments: item.status === 'incomplete' ? undefined : shape?.read(item),
    fixed: type === 'mcp_approval_request',
  };
}

/** In a response that stopped early, a call that is still open, or the last, has to show that it is whole. */
export function readCalls(items: Json[], cutShort: boolean): ToolCall[] {
  return items.filter(isCall).map((item, position, calls) => {
    const doubtful = cutShort && (item.status === 'in_progress' || position === calls.length - 1);
    const looksWhole =
      SHAPES.get(item.type)?.read === asText.read ? hasBegun(item.arguments) : item.status === 'completed';
    return readCall(doubtful && !looksWhole ? { ...item, status: 'incomplete' } : item);
  });
}

export const stoppedEarly = ({ status }: Json): boolean => Boolean(status) && status !== 'completed';

export const withArguments = (item: Json, args: Json): Json => ({
  ...item,
  ...SHAPES.get(item.type)?.write(args, item),
});

export const answersTo = (calls: RemovedCall[]): Json[] =>
  calls.flatMap<Json>(({ id, type, notice }) => SHAPES.get(type)?.answer(id, notice) ?? []);

export function hostedResult(item: Json): ToolResult[] {
  const output = item.output ?? item.results ?? item.outputs;
  if (!output || isCall(item)) return [];
  return [{ role: 'result', toolName: stringOf(item.name) || stringOf(item.type).replace(/_call.*/, ''), output }];
}

/** Marks the messages that the relay writes, which the provider has never heard of. */
export const NOTICE_ID_PREFIX = 'msg_sluice_';

export const newNoticeId = (): string => NOTICE_ID_PREFIX + randomUUID().replaceAll('-', '');

export function noticeItems(id: string, outcomes: Outcome[]): Json[] {
  const text = noticeOf(outcomes);
  const content = [{ type: 'output_text', text, annotations: [], logprobs: [] }];
  return text ? [{ id, type: 'message', status: 'completed', role: 'assistant', content }] : [];
}

export function historyOfItems(items: Json[]): HistoryItem[] {
  // A compaction is all that is left of the conversation before it, and clients give it ids of their own.
  const compacted = stringOf(items.findLast(({ type }) => type === 'compaction')?.encrypted_content);
  if (compacted) return [{ role: 'assistant', text: '', itemId: hash('sha256', compacted) }];
  const last = items.findLast(({ type }) => type === 'message');
  return last ? [{ role: 'assistant', text: textOf(last.content), itemId: stringOf(last.id) }] : [];
}

/** `output_text` is a copy that some servers add; the SDK works it out again from the items. */
export function withOutput(response: Json, output: Json[]): Json {
  const rest = 'output_text' in response ? omit(response, 'output_text') : response;
  return { ...rest, output };
}
