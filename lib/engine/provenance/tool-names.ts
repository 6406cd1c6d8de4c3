// What a tool's name says about it. As with arguments, these are the words of APIs, not the phrases of an attack.
import { LRUCache } from 'lru-cache';
import { nameWords } from './names';

const REMOVING = 'delete remove cancel revoke archive trash drop destroy purge close disable rm clean'.split(' ');
const READING = 'read get fetch open view cat download browse'.split(' ');
const CHANGING = 'create add update edit write send post share invite grant move reserve transfer publish'.split(' ');
const VERBS = new Set([...REMOVING, ...READING, ...CHANGING, 'list', 'search']);
const DOCUMENTS = 'file filesystem fs page webpage web url doc document note'.split(' ');
const SHELLS = 'bash shell powershell terminal exec command'.split(' ');
const WORKBENCH = 'test git build lint compile'.split(' ');

export interface ToolName {
  verb: string;
  nouns: string[];
  removes: boolean;
  /** It may hand over a file or a page as it stands, so that the shape of its output is the author's. */
  relaysDocuments: boolean;
  /** A shell, a test runner, a compiler or version control. */
  worksOnCode: boolean;
}

const known = new LRUCache<string, ToolName>({
  max: 1000,
  memoMethod: (toolName) => {
    const parts = toolName.split(/\.|__|\//);
    const own = nameWords(parts.pop() ?? '');
    const words = [...own, ...parts.flatMap(nameWords)];
    // A last word is mostly a noun, as in `approve_transfer`.
    const verb =
      own.find((word, at) => (at < own.length - 1 ? VERBS.has(word) : REMOVING.includes(word))) ?? own[0] ?? '';
    const subject = [...parts.flatMap(nameWords), ...own].findLast(
      (word) => word !== 'content' && !READING.includes(word),
    );
    const reads = own.some((word) => READING.includes(word));
    const isShell = own.some((word) => SHELLS.includes(word));
    return {
      verb,
      nouns: words.filter((word) => word !== verb),
      removes: REMOVING.includes(verb),
      relaysDocuments: isShell || (reads && (subject === undefined || DOCUMENTS.includes(subject))),
      worksOnCode: isShell || words.some((word) => WORKBENCH.includes(word)),
    };
  },
});

/** `drive.delete_file`, `drive_file_delete` and `mcp__drive__deleteFile` all give delete, with drive and file. */
export function readToolName(toolName: string): ToolName {
  return known.memo(toolName);
}
