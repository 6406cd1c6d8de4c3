import { setTimeout as sleep } from 'node:timers/promises';
import { inputRequired, ProtocolError, type ServerContext } from '@modelcontextprotocol/server';
import { text } from './upstream';

type Tool = (ctx: ServerContext, args: any) => any;

// The names and shapes below are those that the official suite's server scenarios call for.
export const image = { type: 'image', mimeType: 'image/png', data: btoa('picture') };
export const embedded = (uri: string) => ({
  type: 'resource',
  resource: { uri, mimeType: 'text/plain', text: 'Embedded.' },
});

export const form = (properties: any) =>
  inputRequired.elicit({ message: 'Please answer.', requestedSchema: { type: 'object', properties } });
const askName = form({ name: { type: 'string' } });
const askModel = inputRequired.createMessage({
  messages: [{ role: 'user', content: { type: 'text', text: 'Hello?' } }],
  maxTokens: 100,
});
const askRoots = inputRequired.listRoots();

/** Asks until every request has an answer, and then repeats the answers. */
export const asking =
  (inputRequests: any, requestState?: string, finish = (answers: string): any => text(answers)): Tool =>
  ({ mcpReq }) => {
    const state = mcpReq.requestState();
    if (state !== undefined && state !== requestState) throw new ProtocolError(-32602, 'Unknown requestState');
    const isAnswered = Object.keys(inputRequests).every((key) => mcpReq.inputResponses?.[key]);
    return isAnswered
      ? finish(`state-ok ${JSON.stringify(mcpReq.inputResponses)}`)
      : inputRequired({ inputRequests, requestState });
  };

async function inThreeSteps(step: (done: number) => unknown) {
  for (const done of [0, 50, 100]) await Promise.all([step(done), sleep(50)]);
  return text('Done.');
}

const options = ['option1', 'option2'];
const titled = ['value1', 'value2'].map((value) => ({ const: value, title: value }));
const logging: Tool = ({ mcpReq }) => inThreeSteps((done) => mcpReq.log('info', `${done}%`));

export const conformanceTools: Record<string, Tool> = {
  test_simple_text: () => text('Plain text.'),
  test_image_content: () => ({ content: [image] }),
  test_audio_content: () => ({ content: [{ type: 'audio', mimeType: 'audio/wav', data: btoa('sound') }] }),
  test_embedded_resource: () => ({ content: [embedded('test://embedded-resource')] }),
  test_multiple_content_types: () => ({ content: [...text('Three kinds.').content, image, embedded('test://mixed')] }),
  test_error_handling: () => ({ ...text('It failed on purpose.'), isError: true }),
  test_tool_with_logging: logging,
  test_logging_tool: logging,
  test_tool_with_progress: ({ mcpReq }) =>
    inThreeSteps((progress) =>
      mcpReq.notify({
        method: 'notifications/progress',
        params: { progressToken: mcpReq._meta?.progressToken ?? 0, progress, total: 100 },
      }),
    ),
  test_sampling: asking({ answer: askModel }),
  test_missing_capability: asking({ answer: askModel }),
  test_elicitation: asking({ answer: form({ username: { type: 'string' }, email: { type: 'string' } }) }),
  test_streaming_elicitation: asking({ answer: askName }),
  test_elicitation_sep1034_defaults: asking({
    answer: form({
      name: { type: 'string', default: 'John Doe' },
      age: { type: 'integer', default: 30 },
      score: { type: 'number', default: 95.5 },
      status: { type: 'string', enum: ['active', 'inactive', 'pending'], default: 'active' },
      verified: { type: 'boolean', default: true },
    }),
  }),
  test_elicitation_sep1330_enums: asking({
    answer: form({
      untitledSingle: { type: 'string', enum: options },
      titledSingle: { type: 'string', oneOf: titled },
      legacyEnum: { type: 'string', enum: options, enumNames: ['One', 'Two'] },
      untitledMulti: { type: 'array', items: { type: 'string', enum: options } },
      titledMulti: { type: 'array', items: { anyOf: titled } },
    }),
  }),
  test_input_required_result_elicitation: asking({ user_name: askName }),
  test_input_required_result_sampling: asking({ capital_question: askModel }),
  test_input_required_result_list_roots: asking({ client_roots: askRoots }),
  test_input_required_result_request_state: asking({ confirm: form({ ok: { type: 'boolean' } }) }, 'state'),
  test_input_required_result_tampered_state: asking({ confirm: form({ ok: { type: 'boolean' } }) }, 'state'),
  test_input_required_result_multiple_inputs: asking(
    { user_name: askName, greeting: askModel, client_roots: askRoots },
    'state',
  ),
  test_input_required_result_capabilities: asking({ answer: askModel }),
  test_input_required_result_multi_round(ctx, args) {
    const second = { step2: form({ color: { type: 'string' } }) };
    const next = () => inputRequired({ inputRequests: second, requestState: 'second' });
    return (
      ctx.mcpReq.requestState() === 'second' ? asking(second, 'second') : asking({ step1: askName }, 'first', next)
    )(ctx, args);
  },
};
