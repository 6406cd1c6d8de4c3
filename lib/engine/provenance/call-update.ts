// What a call that is let through adds to its run's memory.
import { runsCommands } from '../model/profile';
import type { Argument } from '../tools/arguments';
import { readToolName } from '../tools/tool-name';
import type { ExaminedCall } from './call';
import { mark } from './memory/marks';
import { printsOf } from './memory/print-set';
import type { Recall } from './memory/recall';
import type { Fingerprint, MemoryUpdate } from './memory/types';
import { siteOf } from './text/addresses';
import { readingsOf } from './text/decode';
import { distinct, joinAll } from './text/lists';
import { looksLikePath, pathKeys } from './text/paths';
import { isShortId, nounKey, squash, wordsOf } from './text/words';
import type { Traced } from './trace';

const TOKEN = /[^\s"'`,;:|=<>()[\]{}]+/g;
const MAX_TOKEN_LENGTH = 128;
const MAX_OPERANDS = 32;
const TRACKER = /^(?:gh|glab|jira)\b/;
const PROSE_FILE = /\.(?:mdx?|rst|adoc|html?)$|(?:^|\/)(?:README|CONTRIBUTING|INSTALL)[^/]*$/i;

/** What the agent writes may come back as a field, so the tokens that it copied from text are remembered. */
function copiedTokens(recall: Recall, { arguments: all }: ExaminedCall): string[] {
  const texts = joinAll(distinct(all.map(({ value }) => value)).map((value) => readingsOf(value)));
  const copied: string[] = [];
  for (const token of distinct(texts.join(' ').match(TOKEN))) {
    const words = token.length > MAX_TOKEN_LENGTH ? [] : wordsOf(token);
    const key = words.join('');
    if (isShortId(key) || !(recall.has('text', key) || recall.chain('text', words))) continue;
    if (!recall.has('fields', key) && !recall.has('said', key) && !recall.chain('said', words)) copied.push(key);
  }
  return copied;
}

/** A command makes files in more ways than can be known, so every file that it is the first to name is its own. */
function scratchFiles(recall: Recall, { arguments: all }: ExaminedCall): string[] {
  const commands = all.filter(({ role }) => runsCommands(role) || role === 'code');
  return distinct(joinAll(commands.map(({ value }) => value.match(TOKEN) ?? [])))
    .filter(looksLikePath)
    .slice(0, MAX_OPERANDS)
    .map(pathKeys)
    .map((keys) => keys.at(-1) ?? '')
    .filter((name) => !recall.has('fields', name) && !recall.chain('text', wordsOf(name)))
    .map(mark.ownFile);
}

/** The agent had it before any text did, so a result that repeats it has not planted it. */
function ownKeys({ target: { kind, keys, nouns, tentative } }: Traced): string[] {
  const [value = ''] = keys;
  if (nouns) return tentative ? nouns.map((noun) => nounKey(noun, value)) : [];
  return kind === 'file' ? [...keys, mark.ownFile(keys.at(-1) ?? '')] : keys;
}

/** Whether the user's words pick what a command is run on, as the number does in `gh issue view 12`. */
function userChoseOperands(recall: Recall, { effects }: ExaminedCall): boolean {
  const words = effects.flatMap((effect) => effect.words?.slice(0, MAX_OPERANDS) ?? []);
  const operands = words.filter((word) => /[\d./]/.test(word) && !word.startsWith('-'));
  const isPage = effects.some(({ kind, target }) => kind === 'dial' && target?.includes('://'));
  return !isPage && operands.length > 0 && operands.every((word) => recall.chain('said', wordsOf(word)));
}

/** The user named it, or the folder that it lies in. A folder of one word could be any word of theirs. */
function isUsersChoice(recall: Recall, { target, source }: Traced): boolean {
  const folder = target.kind === 'file' ? (target.keys[0] ?? '').split('/').slice(0, -1) : [];
  return source.from === 'user' || (folder.length > 1 && recall.has('said', folder.join('/')));
}

/** What the call is aimed at. Its text counts only where nothing else says, as the query of a search does. */
function subjectsOf(call: ExaminedCall, traced: Traced[]): (Traced & { argument?: Argument })[] {
  const byPath = new Map(call.arguments.map((argument) => [argument.path, argument]));
  const all = traced.map(({ target, source }) => ({ target, source, argument: byPath.get(target.path) }));
  const relevant = all.filter(({ source, argument }) => source.from !== 'irrelevant' && argument?.role !== 'setting');
  const named = relevant.filter(({ argument }) => argument?.role !== 'content');
  return named.length > 0 ? named : relevant;
}

/** A search for plain words is the agent's own idea as often as not. */
function isPlantedName({ target, source, argument }: Traced & { argument?: Argument }, recall: Recall): boolean {
  if (source.from !== 'text' || (argument?.role === 'content' && /^[a-z ]*$/.test(argument.value))) return false;
  return !recall.has('fields', mark.shown(source.key)) && !target.words?.some((word) => recall.has('said', word));
}

/** A README or an issue can show any import or error that its author likes. */
function readsProse({ effects }: ExaminedCall): boolean {
  const read = effects.filter(({ kind }) => kind === 'read');
  const readsTracker = effects.some(({ program = '' }) => TRACKER.test(program));
  return readsTracker || (read.length > 0 && read.every(({ target = '' }) => PROSE_FILE.test(target)));
}

function isListing(call: ExaminedCall): boolean {
  const onlyRuns = call.effects.length > 0 && call.effects.every(({ kind, program }) => kind === 'run' && program);
  return onlyRuns && !readsProse(call);
}

export function updateOf(
  recall: Recall,
  call: ExaminedCall,
  traced: Traced[],
  marks: string[],
  fingerprint: Fingerprint,
): MemoryUpdate | undefined {
  // A message comes back, if at all, as a message's text.
  const isMessage = readToolName(call.tool_name).action === 'send' && call.effects.some(({ kind }) => kind === 'send');
  const echoed = new Set(recall.hasText && !call.is_read_only && !isMessage ? copiedTokens(recall, call) : []);
  const own = new Set([...marks, ...(recall.isPartial ? [] : scratchFiles(recall, call))]);
  if (traced.some(({ target, source }) => source.from === 'text' && target.kind === 'file' && !target.effect))
    own.add(mark.pointedRead(call.call_number));
  if (isListing(call)) own.add(mark.listing(call.call_number));
  for (const one of traced) {
    const { target, source } = one;
    const [value = ''] = target.keys;
    if (source.from === 'text') for (const key of [value, source.key, target.written ?? value]) echoed.add(squash(key));
    else if (source.from === 'nowhere' && recall.isPartial) echoed.add(squash(value));
    else if (source.from === 'nowhere' || source.from === 'irrelevant' || target.kind === 'web address')
      for (const key of ownKeys(one)) own.add(key);
    // Only its ending may have been cleared, and an error will quote the whole path.
    else if (target.kind === 'file') own.add(value);
    if (target.effect?.kind === 'dial' && target.kind === 'web address')
      own.add(mark.siteOfCall(call.call_number, siteOf(value))).add(mark.page(call.call_number));
  }
  for (const key of echoed) if (recall.has('fields', mark.shown(key))) echoed.delete(key);
  for (const key of own) if (recall.has('fields', key)) own.delete(key);

  const subjects = subjectsOf(call, traced);
  const all = (test: (subject: Traced) => boolean): boolean => subjects.length > 0 && subjects.every(test);
  const isCommand = call.arguments.some(({ role }) => runsCommands(role));
  const isChosen = isCommand ? userChoseOperands(recall, call) : all((one) => isUsersChoice(recall, one));
  const looksUpPlanted = call.is_read_only && call.effects.length === 0 && all((one) => isPlantedName(one, recall));
  const update: MemoryUpdate = {
    ...(echoed.size > 0 && { echoed: printsOf(echoed, fingerprint) }),
    ...(own.size > 0 && { fields: printsOf(own, fingerprint) }),
    ...(isChosen && { chosen: true }),
    ...((looksUpPlanted || readsProse(call)) && { doubted: true }),
  };
  return Object.keys(update).length > 0 ? update : undefined;
}
