import { dataFrame, type MockTurn } from './replies';
import type { MockAnswer, MockRequest } from './server';

export const SIGNATURE = 'c2lnbmVkIHRob3VnaHQ=';

const badRequest = (message: string): MockAnswer => ({
  raw: { status: 400, body: { error: { code: 400, message, status: 'INVALID_ARGUMENT' } } },
});

/** Like Gemini 3, it wants each turn's first call signed, and as many responses as calls. */
function flawIn(contents: any[]): string | undefined {
  let open: any[] = [];
  for (const { role, parts } of contents) {
    if (parts.length === 0) return 'contents.parts must not be empty.';
    if (role === 'model') open.push(...parts.filter((part: any) => part.functionCall));
    if (open[0] && !open[0].thoughtSignature) return 'A function call is missing its thought signature.';
    if (role === 'model') continue;
    if (parts.filter((part: any) => part.functionResponse).length !== open.length)
      return 'Calls and responses differ in number.';
    open = [];
  }
}

export function geminiChunks({ text, calls = [], usage = { input: 100, output: 20 } }: MockTurn): any[] {
  const parts = [
    ...(text?.match(/.{1,12}/gs) ?? []).map((piece) => ({ text: piece })),
    ...calls.map(({ id, name, arguments: args }, at) => ({
      functionCall: { id, name, args },
      ...(at === 0 && { thoughtSignature: SIGNATURE }),
    })),
  ];
  const usageMetadata = {
    promptTokenCount: usage.input,
    candidatesTokenCount: usage.output,
    totalTokenCount: usage.input + usage.output,
  };
  return parts.map((part, at) => {
    const isLast = at === parts.length - 1;
    return {
      candidates: [{ content: { role: 'model', parts: [part] }, index: 0, ...(isLast && { finishReason: 'STOP' }) }],
      usageMetadata: isLast ? usageMetadata : { promptTokenCount: usage.input },
      modelVersion: 'mock',
      responseId: 'response-1',
    };
  });
}

export const sseAnswer = (chunks: any[]): MockAnswer => ({
  raw: { headers: { 'content-type': 'text/event-stream' }, body: chunks.map(dataFrame).join('') },
});

/** A model's turn as Gemini and Vertex AI answer it. */
export function geminiAnswer({ path, body }: MockRequest, turn: MockTurn): MockAnswer {
  const flaw = flawIn(body.contents);
  if (flaw) return badRequest(flaw);
  const chunks = geminiChunks(turn);
  if (path.endsWith(':streamGenerateContent?alt=sse')) return sseAnswer(chunks);
  const parts = chunks.flatMap(({ candidates }) => candidates[0].content.parts);
  const candidate = { content: { role: 'model', parts }, index: 0, finishReason: 'STOP' };
  return { raw: { body: { ...chunks.at(-1), candidates: [candidate] } } };
}
