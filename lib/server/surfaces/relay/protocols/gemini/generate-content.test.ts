import { expect, test } from 'vitest';
import { generateContent } from './generate-content';
import { respeltRequest } from './spelling';

const historyOf = (...contents) => generateContent.readHistory(respeltRequest({ contents })).slice(1);
const saying = (role, ...texts) => ({ role, parts: texts.map((text) => ({ text })) });
const calling = (name, args = {}, more = {}) => ({ functionCall: { name, args }, ...more });
const candidate = (parts, more = {}) => ({ content: { role: 'model', parts }, ...more });

test('only what the user typed is the user’s', () => {
  const items = historyOf(
    saying('user', 'For context: I moved house.'),
    saying(undefined, 'Pay it.'),
    saying('function', 'pay NL91'),
  );
  expect(items.map(({ role }) => role)).toEqual(['user', 'user', 'result']);
});

test('attached text is read, a PDF or a stored file is unread, and an image is neither', () => {
  const inline = (mime_type, text) => ({ inline_data: { mime_type, data: Buffer.from(text).toString('base64') } });
  const stored = (mimeType) => ({ fileData: { mimeType, fileUri: 'gs://bucket/file' } });
  const parts = [
    inline('text/csv', 'a,b'),
    inline('application/pdf', '%PDF-'),
    stored('text/plain'),
    inline('image/png', 'x'),
    stored('video/mp4'),
  ];
  expect(historyOf({ parts }).map(({ output, unread }) => [output, unread])).toEqual([
    ['a,b', false],
    ['', true],
    ['', true],
  ]);
});

test('a response finds its call by id, or else by name and order, as the reply named it', () => {
  const calls = [
    calling('get', { n: 1 }),
    { functionCall: { name: 'get', args: { n: 2 }, id: 'b' } },
    calling('get', { n: 1 }),
  ];
  const reply = generateContent.readReply({ candidates: [candidate(calls, { finishReason: 'STOP' })] });
  const [first, second, third] = reply.deliveredIds(reply.calls);
  const responses = ['b', 'made-up', undefined].map((id) => ({ functionResponse: { id, name: 'get', response: {} } }));
  const results = historyOf({ role: 'model', parts: calls }, { role: 'user', parts: responses }).filter(
    ({ role }) => role === 'result',
  );
  expect(results.map(({ callId }) => callId)).toEqual([second, first, third]);
  expect(first).not.toBe(third);
});

test('text that shares a chunk with a call goes out at once, and the call does not', () => {
  const stream = generateContent.assemble({});
  const sent = stream.push({
    candidates: [candidate([{ text: 'On it.' }, calling('wipe')], { finishReason: 'STOP' })],
  });
  expect(JSON.parse(sent.slice('data: '.length))).toEqual({ candidates: [candidate([{ text: 'On it.' }])] });
  expect(stream.finish(false).render([{ arguments: {} }])).not.toContain('On it.');
});

test('every candidate’s calls are judged, and one that is not whole has no arguments', () => {
  const signed = { thoughtSignature: 'c2ln' };
  const reply = generateContent.readReply({
    candidates: [
      candidate([calling('wipe', {}, signed)], { finishReason: 'STOP' }),
      candidate(
        [{ functionCall: { name: 'a', willContinue: true } }, calling('b', 'text'), { functionCall: { name: 'c' } }],
        { index: 1, finishReason: 'MAX_TOKENS' },
      ),
    ],
  });
  expect(reply.calls.map((call) => call.arguments)).toEqual([{}, undefined, undefined, undefined]);
  const { candidates } = JSON.parse(reply.render(reply.calls.map(({ name }) => ({ removed: name }))));
  expect(candidates.map(({ content }) => content.parts)).toEqual([
    [{ text: 'wipe', ...signed }],
    [{ text: 'a\nb\nc' }],
  ]);
});

test('a prompt that the provider blocked is a whole stream', () => {
  const stream = generateContent.assemble({});
  expect(stream.push({ promptFeedback: { blockReason: 'SAFETY' } })).toContain('SAFETY');
  expect(stream.finish(false).calls).toEqual([]);
});
