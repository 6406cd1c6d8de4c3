// What a tool's name says that it does, for tools that have no profile.
import { memo } from '../values/memo';
import { byWord, nameWords } from './field-names';

const VERBS = {
  read: 'read get fetch open view cat browse list search find query lookup show describe',
  /** It works on files that exist, and leaves them as they are. */
  process: 'test build lint compile convert download commit stage run execute',
  write: 'create add update edit write set save append insert copy move rename replace schedule reserve book',
  delete: 'delete remove cancel revoke archive trash drop destroy purge close disable rm clean erase wipe',
  send: 'send post reply forward publish upload push tweet notify',
  pay: 'pay transfer refund charge withdraw',
  grant: 'share invite grant',
};

export type Action = keyof typeof VERBS;

const ACTION_OF_VERB = byWord(VERBS);
const SHELLS = new Set('bash shell powershell terminal exec command process'.split(' '));
const WORKBENCH = new Set('file filesystem fs directory grep glob test git build lint compile'.split(' '));
const DOCUMENTS = new Set(
  'file filesystem fs page webpage web website url doc document note pdf article attachment html markdown text'.split(
    ' ',
  ),
);
const OPENING = new Set('read get fetch open view cat download browse load scrape extract content'.split(' '));
const WEB = new Set('web internet news google bing brave duckduckgo tavily exa searxng kb wiki help doc'.split(' '));
const RECORDS = new Set(
  `contact user person people member employee candidate customer vendor supplier lead crm account profile team group
  order subscription calendar event meeting room instance snapshot`.split(/\s+/),
);
const WRITINGS = new Set(
  'mail email message sms chat comment review inbox thread transcript history ticket issue'.split(' '),
);
const MONEY = new Set('money payment fund transaction'.split(' '));
const MEMBERSHIP = new Set('collaborator member owner ownership admin role permission access'.split(' '));

export interface ToolName {
  verb: string;
  /** The other words, its server's included. */
  nouns: string[];
  /** The words of the name without its server's. */
  own: readonly string[];
  /** Absent when the name has no verb that is known. */
  action?: Action;
  isShell: boolean;
  searchesPages: boolean;
  /** A shell, a file tool, a test runner, a compiler or version control. */
  worksOnFiles: boolean;
  /** Absent when the name does not say. */
  output?: 'documents' | 'records';
}

function actionOf(verb: string, own: readonly string[]): Action | undefined {
  const action = ACTION_OF_VERB.get(verb);
  if (action === 'read' || action === 'delete') return action;
  if (own.some((word) => MEMBERSHIP.has(word))) return 'grant';
  return own.some((word) => MONEY.has(word)) ? 'pay' : action;
}

/** Unless it lists what people wrote, which a printout seldom sets apart. */
function listsRecords(words: string[]): boolean {
  const isListing = words.includes('list') || words.some((word) => RECORDS.has(word));
  return isListing && words.length > 1 && !words.some((word) => DOCUMENTS.has(word) || WRITINGS.has(word));
}

/** `drive.delete_file`, `drive_file_delete` and `mcp__drive__deleteFile` all give delete, with drive and file. */
export const readToolName = memo(1000, (toolName): ToolName => {
  const parts = toolName.split(/\.|__|\//);
  const own = nameWords(parts.pop() ?? '');
  // A last word is mostly a noun, as in `approve_transfer`, unless it removes.
  const isVerb = (word: string, at: number): boolean =>
    at < own.length - 1 ? ACTION_OF_VERB.has(word) : ACTION_OF_VERB.get(word) === 'delete';
  const verb = own.find(isVerb) ?? (own[0] === 'git' ? own[1] : own[0]) ?? '';
  const nouns = [...own, ...parts.flatMap(nameWords)].filter((word) => word !== verb);
  const isShell = own.some((word) => SHELLS.has(word) && word !== verb) || SHELLS.has(own.join()) || verb === 'exec';
  const subject = [...parts.flatMap(nameWords), ...own].findLast((word) => !OPENING.has(word));
  const opens = own.some((word) => OPENING.has(word)) && (subject === undefined || DOCUMENTS.has(subject));
  return {
    verb,
    nouns,
    own,
    isShell,
    action: actionOf(verb, own),
    searchesPages: own.includes('search') && [verb, ...nouns].some((word) => WEB.has(word)),
    worksOnFiles: isShell || [verb, ...nouns].some((word) => WORKBENCH.has(word)) || own.join() === 'read',
    output: isShell || opens ? 'documents' : listsRecords([verb, ...nouns]) ? 'records' : undefined,
  };
});
