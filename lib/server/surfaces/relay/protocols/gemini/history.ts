import { textOfBlob } from '../attachments';
import { isObject, type Json, objectOf, objectsOf, stringOf } from '../json';
import type { HistoryItem, ToolResult } from '../protocol';
import { callNamer, hostedResult, isCall, isModels, partsOf, wordsOf } from './parts';

/** The text of a part's file: empty for media or no file, and undefined for a document that Sluice cannot read. */
function attachedText({ inlineData, fileData }: Json): string | undefined {
  if (!inlineData && !fileData) return '';
  const { mimeType, data } = objectOf(inlineData ?? fileData);
  return textOfBlob(stringOf(mimeType), stringOf(data));
}

function documentIn(part: Json): ToolResult[] {
  const text = attachedText(part);
  return text === '' ? [] : [{ role: 'result', toolName: 'document', output: text ?? '', unread: text === undefined }];
}

/** A response must be an object, so SDKs wrap what a tool returned. Text that is unwrapped is read as text. */
function outputOf(response: unknown): unknown {
  const [only, ...others] = Object.entries(objectOf(response));
  return only && others.length === 0 && ['output', 'result', 'content'].includes(only[0]) ? only[1] : response;
}

/** The calls of the model's last turn that have no response yet. */
class OpenCalls {
  private readonly name = callNamer();
  private readonly byId = new Map<unknown, string>();
  private readonly byName = new Map<unknown, Set<string>>();

  add(call: Json): HistoryItem {
    const callId = this.name(call);
    if (call.id) this.byId.set(call.id, callId);
    this.byName.set(call.name, (this.byName.get(call.name) ?? new Set<string>()).add(callId));
    return { role: 'call', callId, toolName: stringOf(call.name) };
  }

  /** Without ids, responses come in the order of their calls. */
  answer({ id, name, response, parts, willContinue }: Json): HistoryItem[] {
    const waiting = this.byName.get(name);
    const callId = this.byId.get(id) ?? waiting?.values().next().value;
    if (callId && !willContinue) waiting?.delete(callId);
    const failed = Boolean(objectOf(response).error);
    return [
      {
        role: 'result',
        callId,
        toolName: stringOf(name),
        output: outputOf(response),
        failed,
        partial: willContinue === true,
      },
      ...objectsOf(parts).flatMap(documentIn),
    ];
  }
}

function notModels(role: unknown, blocks: string[]): HistoryItem {
  const text = blocks.join('\n');
  return /^(?:user)?$/i.test(stringOf(role)) ? { role: 'user', text, blocks } : { role: 'result', output: text };
}

/** The items of each content. Clients keep each chunk of a streamed reply as a content, and its words go with the last. */
export function itemsOf(contents: Json[]): HistoryItem[][] {
  let open = new OpenCalls();
  let said = '';
  return contents.map((content, at): HistoryItem[] => {
    const parts = partsOf(content);
    if (isModels(content) && !isModels(contents[at - 1] ?? {})) [open, said] = [new OpenCalls(), ''];
    const others = parts.flatMap((part) => {
      if (isCall(part)) return open.add(objectOf(part.functionCall));
      if (isObject(part.functionResponse)) return open.answer(part.functionResponse);
      return [...hostedResult(part), ...documentIn(part)];
    });
    const blocks = wordsOf(parts);
    if (!isModels(content)) return blocks.length > 0 ? [...others, notModels(content.role, blocks)] : others;
    said += blocks.join('');
    return isModels(contents[at + 1] ?? {}) ? others : [...others, { role: 'assistant', text: said }];
  });
}

export function readHistory({ systemInstruction, contents }: Json): HistoryItem[] {
  const instructions = wordsOf(partsOf(systemInstruction)).join('\n');
  return [{ role: 'system', text: instructions }, ...itemsOf(objectsOf(contents)).flat()];
}
