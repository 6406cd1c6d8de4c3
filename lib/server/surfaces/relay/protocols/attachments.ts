import { isUtf8 } from 'node:buffer';
import { unescape } from 'node:querystring';
import { objectOf, objectsOf, stringOf, textOf } from './json';
import type { ToolResult } from './protocol';

const DATA_URL = /^data:([^,]{0,200}),/i;
const MEDIA = /^(?:image|audio|video)\//;

/** A file is a data URL or bare Base64, and clients often give text no type of its own. Undefined if it is no text. */
function textOfFile(data: string): string | undefined {
  const [prefix = '', kind = ';base64'] = DATA_URL.exec(data) ?? [];
  const type = kind.toLowerCase();
  if (MEDIA.test(type)) return '';
  if (data === '' || type.startsWith('application/pdf')) return undefined;
  if (!type.endsWith(';base64')) return unescape(data.slice(prefix.length));
  const bytes = Buffer.from(data.slice(prefix.length), 'base64');
  return type.startsWith('text/') || (isUtf8(bytes) && bytes.toString('latin1', 0, 5) !== '%PDF-')
    ? bytes.toString()
    : undefined;
}

/** The same for Base64 whose type is given beside it. A file that is given by its URL has no data. */
export function textOfBlob(type: string, base64: string): string | undefined {
  return base64 || MEDIA.test(type) ? textOfFile(`data:${type};base64,${base64}`) : undefined;
}

/** One for each file. A file that is given by its id or URL has no data. */
const attachedTexts = (content: unknown): (string | undefined)[] =>
  objectsOf(content)
    .filter((part) => part.type === 'file' || part.type === 'input_file' || part.file_data)
    .map((part) => textOfFile(stringOf(part.file_data ?? objectOf(part.file).file_data)));

/** The files in a message of either OpenAI protocol. */
export const documentsIn = (content: unknown): ToolResult[] =>
  attachedTexts(content)
    .filter((text) => text !== '')
    .map((text) => ({ role: 'result', toolName: 'document', output: text ?? '', unread: text === undefined }));

/** A tool's result, with its files. */
export function withDocuments(content: unknown): Pick<ToolResult, 'output' | 'unread'> {
  if (typeof content === 'string') return { output: content };
  const texts = attachedTexts(content);
  return { output: [textOf(content), ...texts].filter(Boolean).join('\n'), unread: texts.includes(undefined) };
}
