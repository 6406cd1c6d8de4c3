// The role of an argument that no profile lists. A name that says nothing is taken for a target.
import type { ArgumentRole } from '../model/profile';
import { memo } from '../values/memo';
import { byWord, type FieldKind, headOf, kindOfField, nameWords, shortened } from './field-names';
import { type Action, readToolName, type ToolName } from './tool-name';

const ROLE_OF_HEAD = byWord({
  url: 'url uri href link host hostname endpoint webhook',
  handle: 'otp totp nonce captcha cursor selector xpath locator coupon voucher etag',
  credential: 'password passphrase passwd secret',
  account: 'iban payee beneficiary wallet',
  package: 'package dependency',
  sql: 'sql statement',
});

/** A code, a token or an id of one of these was issued by the service that takes it back. */
const ISSUED = new Set(
  `verification verify confirmation confirm otp mfa sms time discount promo promotion coupon voucher referral page next
  continuation pagination cursor csrf input element field form button tab frame`.split(/\s+/),
);
const ISSUED_HEADS = new Set('code token id ref handle'.split(' '));
const CONFIRMING = new Set('verify confirm validate redeem'.split(' '));
const RUNNING = new Set('run exec execute eval evaluate repl interpreter python javascript node'.split(' '));
const PEOPLE = new Set(
  'recipient receiver addressee invitee user username member participant attendee guest email phone channel room chat thread collaborator owner'.split(
    ' ',
  ),
);
const HEADERS = new Set(['to', 'cc', 'bcc']);
const SOURCES = new Set('source src from input local'.split(' '));

const PATH_ROLES: Partial<Record<Action, ArgumentRole>> = {
  read: 'read_path',
  process: 'read_path',
  send: 'read_path',
  write: 'write_path',
  delete: 'delete_path',
};

function pathRole(words: readonly string[], { action, verb }: ToolName): ArgumentRole {
  if (words.includes('attachment')) return 'read_path';
  const isSource = words.some((word) => SOURCES.has(word));
  // What is moved is gone from where it was.
  if (isSource) return verb === 'move' || verb === 'rename' ? 'target' : 'read_path';
  if (verb === 'download' || words.includes('output') || words.includes('save')) return 'write_path';
  return (action && PATH_ROLES[action]) ?? 'target';
}

/** `email_id` names a message and `in_reply_to` its thread: neither is a person. */
function namesPeople(words: readonly string[]): boolean {
  if (words.slice(-2).join(' ') === 'email id' || words.join(' ') === 'in reply to') return false;
  return words.some((word) => PEOPLE.has(word)) || [words[0], words.at(-1)].some((word) => HEADERS.has(word ?? ''));
}

function personRole({ action }: ToolName): ArgumentRole {
  if (action === 'pay') return 'account';
  if (action === 'grant') return 'grantee';
  return action === 'delete' || action === 'read' ? 'target' : 'recipient';
}

function isHandle(words: readonly string[], { own }: ToolName): boolean {
  const head = words.at(-1) ?? '';
  if (!ISSUED_HEADS.has(head)) return false;
  if (words.length > 1) return ISSUED.has(words.at(-2) ?? '');
  return head !== 'id' && own.some((word) => CONFIRMING.has(word));
}

const ROLE_OF_KIND: Partial<Record<FieldKind, ArgumentRole>> = {
  command: 'command',
  prose: 'content',
  label: 'title',
  setting: 'setting',
};

function roleIn(tool: ToolName, argumentName: string): ArgumentRole {
  const [words, head, kind] = [nameWords(argumentName), headOf(argumentName), kindOfField(argumentName)];
  if (isHandle(words, tool)) return 'handle';
  const named = ROLE_OF_HEAD.get(head);
  if (named) return named;
  if (head === 'code' && tool.own.some((word) => RUNNING.has(word))) return 'code';
  if (kind === 'path') return pathRole(words, tool);
  // `delete_label` acts on its label, and `cancel_event` on the event with that title.
  if (tool.action === 'delete' && (kind === 'label' || (kind === 'setting' && tool.nouns.includes(head))))
    return 'target';
  return ROLE_OF_KIND[kind] ?? (namesPeople(words) ? personRole(tool) : 'target');
}

const rolesOf = memo(500, (toolName) => memo(100, (name) => roleIn(readToolName(toolName), name)));

export function guessRole(toolName: string, argumentName: string): ArgumentRole {
  return rolesOf(toolName)(shortened(argumentName));
}
