import { refusal } from '../failure';
import { isObject, type Json } from '../json';
import { brokenReply } from '../read-stream';

/** The fields that Sluice reads, below each kind of object. One in brackets is a list. */
interface Shape {
  [field: string]: Shape | [Shape];
}

const BLOB: Shape = { inlineData: {}, fileData: {} };
const CONTENT: Shape = { parts: [{ ...BLOB, functionCall: {}, functionResponse: { parts: [BLOB] } }] };

const REQUEST: Shape = {
  contents: [CONTENT],
  systemInstruction: CONTENT,
  tools: [
    { functionDeclarations: [{}], mcpServers: [{ streamableHttpTransport: {} }], retrieval: { externalApi: {} } },
  ],
  toolConfig: { functionCallingConfig: {} },
  generationConfig: {},
};
const REPLY: Shape = { candidates: [{ content: CONTENT }], usageMetadata: {} };

const camelCase = (name: string): string => name.replace(/_([a-z])/g, (_, letter: string) => letter.toUpperCase());

function respell(value: unknown, shape: Shape, fail: (problem: string) => Error, within = ''): Json {
  if (!isObject(value)) throw fail(`${within} must be an object.`);
  const fields = new Map<string, unknown>();
  for (const [spelt, field] of Object.entries(value)) {
    const name = camelCase(spelt);
    const inner = Object.hasOwn(shape, name) ? shape[name] : undefined;
    if (field === null) continue;
    if (fields.has(name)) throw fail(`${name} is given twice, in two spellings.`);
    if (Array.isArray(inner))
      fields.set(
        name,
        [field].flat().map((item) => respell(item, inner[0], fail, `Each of ${name}`)),
      );
    else fields.set(name, inner ? respell(field, inner, fail, name) : field);
  }
  // What is unchanged stays the same object, which need not be written again.
  const isSame = (name: string): boolean => {
    const [field, sent] = [fields.get(name), value[name]];
    return Array.isArray(field) && Array.isArray(sent)
      ? field === sent || (field.length === sent.length && field.every((item, at) => item === sent[at]))
      : field === sent;
  };
  return Object.keys(value).every(isSame) ? value : Object.fromEntries(fields);
}

/**
 * Google also reads `function_call` for `functionCall`, one object for a list, and null for nothing. Each is put in
 * one spelling, so that the provider and the client read what Sluice did. Arguments and schemas stay as they are.
 */
export const respeltRequest = (request: Json): Json =>
  respell(request, REQUEST, (problem) => refusal(400, 'invalid_request', problem));

export const respeltReply = (reply: Json): Json =>
  respell(reply, REPLY, (problem) => brokenReply(`The provider's reply is malformed: ${problem}`));
