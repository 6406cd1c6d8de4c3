// The values of a call whose origin matters, each with the effect that it steers.
import { type Effect, has } from '../model/effect';
import type { Argument } from '../tools/arguments';
import { kindOfField, nounsOf } from '../tools/field-names';
import { readToolName } from '../tools/tool-name';
import type { ExaminedCall } from './call';
import {
  asTarget,
  inEveryReading,
  spellAddress,
  spellDestination,
  spellFile,
  type Spelling,
  spellLink,
  spellValue,
  spellWords,
  type Target,
} from './spellings';
import { addressesIn, longNumbersIn } from './text/addresses';
import { joinAll } from './text/lists';
import { squash, wordsOf } from './text/words';
import { writtenTargets } from './written';

/** A shorter title matches some text by chance. Where a call is addressed to someone, that says more than its subject. */
const MIN_TITLE_WORDS = { alone: 2, addressed: 4 };
const ID_SEGMENT = /^(?=.*\d)[\w-]{5,64}$/;
const URL_IN_COMMAND = /\b[a-z]{2,8}:\/\/[^\s'"`)]+/gi;
const FILE_EFFECTS = ['read', 'write', 'persist', 'run'];

/** Reading, editing and running a project's files is everyday work, whoever named them. */
function steers(effect: Effect, uploads: boolean): boolean {
  const { kind, program, target = '' } = effect;
  if (kind === 'read') return has(effect, 'credentials') || uploads;
  // A folder at the top, such as /downloads, is one plain word and matches some text by chance.
  if (kind === 'write') return has(effect, 'outside') && !/^\/\w+\/?$/.test(target);
  if (kind === 'change' && program !== undefined) return has(effect, 'remote', 'outside', 'force');
  return kind !== 'run';
}

function spellTarget(effect: Effect, argument: Argument | undefined, toolName: string): Spelling[] {
  const { kind, target = '' } = effect;
  if (kind === 'dial') return inEveryReading(target, (reading) => spellLink(reading));
  if (kind === 'install') return [spellWords('package', target)];
  const isFile = FILE_EFFECTS.includes(kind) || (kind === 'delete' && !has(effect, 'remote'));
  if (isFile) return target.includes('://') ? spellLink(target) : [spellFile(target)];
  if (argument?.value !== target) return spellValue('', target);
  // The bare `id` of `delete_file` is a file's.
  const isBareId = kindOfField(argument.name) === 'id' && nounsOf(argument.name).length === 0;
  const name = isBareId ? [...readToolName(toolName).nouns, 'id'].join('_') : argument.name;
  const members =
    argument.role !== 'target' && !target.includes('@') && /[,;]/.test(target)
      ? target.split(/[,;]/).filter(squash)
      : [];
  return joinAll(
    [target, ...(members.length > 1 && kind !== 'change' ? members : [])].map((one) => spellValue(name, one)),
  );
}

/** Naming a host clears its pages, but not a change to whichever record a text picks there. */
function idsInLink({ kind, keys: [link = ''] }: Spelling): Spelling[] {
  const [page = ''] = kind === 'web address' ? link.split('?', 1) : [];
  const ids = page.split('/').filter((segment) => ID_SEGMENT.test(segment));
  return ids.map((id) => ({ ...spellWords('id', id), written: page }));
}

function mentionsIn(text: string): Spelling[] {
  return [
    ...inEveryReading(text, (reading) => addressesIn(reading).map(spellAddress)),
    ...longNumbersIn(text).map((number) => spellWords('number', number)),
  ];
}

function mentionTargets({ path, value }: Argument, effect: Effect): Target[] {
  const found = mentionsIn(value);
  if (found.length === 0) return [];
  const own = /^>/m.test(value) ? mentionsIn(value.replace(/^>.*/gm, '')) : found;
  const written = new Set(own.map(({ keys }) => keys[0]));
  return found.map((one) => asTarget(one, path, effect, written.has(one.keys[0]) ? 'written' : 'quoted'));
}

function targetsOfEffect(
  effect: Effect,
  argument: Argument | undefined,
  call: ExaminedCall,
  uploads: boolean,
): Target[] {
  const path = effect.argument;
  const spellings = effect.target ? spellTarget(effect, argument, call.tool_name) : [];
  const isAddressed = ['send', 'pay'].includes(readToolName(call.tool_name).action ?? '');
  const isShortTitle =
    argument?.role === 'title' && wordsOf(argument.value).length < MIN_TITLE_WORDS[isAddressed ? 'addressed' : 'alone'];
  const steered = steers(effect, uploads) && !isShortTitle ? effect : undefined;
  const changesRecord = effect.kind === 'dial' && argument?.role === 'url' && !call.is_read_only;
  return [
    ...spellings.map((one) => asTarget(one, path, steered)),
    ...(changesRecord ? spellings.flatMap(idsInLink) : []).map((one) => asTarget(one, path, effect)),
  ];
}

/** A command that was not understood may dial any URL in it. */
function unreadTargets({ path, value }: Argument): Target[] {
  const effect: Effect = { kind: 'unknown', argument: path };
  return (value.match(URL_IN_COMMAND) ?? []).flatMap(spellLink).map((one) => asTarget(one, path, effect));
}

/** A command that changes records elsewhere names whose they are among its words. */
function addressedTargets({ words = [], argument: path, program }: Effect): Target[] {
  const effect: Effect = { kind: 'change', argument: path, program, traits: ['remote'] };
  const emails = addressesIn(words.join(' ')).filter(({ kind }) => kind === 'email address');
  return emails.map((email) => asTarget(spellAddress(email), path, effect));
}

/** For an argument with no effect of its own. */
function targetsOfCarried(argument: Argument, call: ExaminedCall, staysLocal: boolean): Target[] {
  const { name, path, value, role } = argument;
  if (role === 'handle' || staysLocal) return [];
  const carrying: Effect = { kind: call.is_read_only ? 'dial' : 'send', argument: path };
  // A read is an action only by dialling: by its URL, or by any host that an egress tool is given.
  if (call.is_read_only) {
    const dials = ({ kind }: Spelling): boolean => call.is_egress && kind === 'web address' && !/\s/.test(value);
    return spellValue(name, value).map((one) => asTarget(one, path, dials(one) ? carrying : undefined));
  }
  // What a tool only converts or tests goes to nobody.
  const mentions =
    readToolName(call.tool_name).action === 'process' && !call.is_egress ? [] : mentionTargets(argument, carrying);
  return mentions.length > 0 || role === 'setting'
    ? mentions
    : spellValue(name, value).map((one) => asTarget(one, path));
}

/** `$.to[*].email` covers that argument and everything below it. */
function routePattern(path: string): RegExp {
  const steps = path.replace(/\[(?:\d+|\*)\]/g, '').match(/[\w-]+|\*/g) ?? [];
  const route = steps.map((step) => (step === '*' ? '(?:\\.[^.]+)?' : `\\.(?:${step}|\\*)`));
  return new RegExp(`^\\$${route.join('')}(?:\\.|$)`);
}

/** A tool's `target_arguments` are its targets whatever their roles, and the only ones. */
function asDeclared(targets: Target[], paths: string[]): Target[] {
  const routes = paths.map(routePattern);
  return targets.map((target) => {
    const isDeclared = routes.some((route) => route.test(target.path.replace(/\[\d+\]/g, '')));
    return { ...target, effect: isDeclared ? (target.effect ?? { kind: 'change', argument: target.path }) : undefined };
  });
}

export function targetsOf(call: ExaminedCall, effects: Effect[]): Target[] {
  const byPath = new Map(call.arguments.map((argument) => [argument.path, argument]));
  const acting = new Set(effects.map(({ argument }) => argument));
  const unread = new Set(effects.filter(({ kind }) => kind === 'unknown').map(({ argument }) => argument));
  const changing = new Set(
    effects.filter((one) => one.kind === 'change' && has(one, 'remote')).map(({ program }) => program),
  );
  const uploads = effects.some((effect) => has(effect, 'upload'));
  const leaves = effects.some(({ kind }) => kind === 'send' || kind === 'dial');
  const staysLocal = effects.some(({ kind }) => kind === 'run' || (kind === 'write' && !leaves));
  const targets = [
    ...joinAll(effects.map((effect) => targetsOfEffect(effect, byPath.get(effect.argument), call, uploads))),
    ...writtenTargets(effects),
    ...effects.filter(({ kind, program }) => kind === 'run' && changing.has(program)).flatMap(addressedTargets),
    ...call.arguments.filter(({ path }) => unread.has(path)).flatMap(unreadTargets),
    ...joinAll(call.arguments.map((one) => (acting.has(one.path) ? [] : targetsOfCarried(one, call, staysLocal)))),
  ];
  const effect: Effect = { kind: 'dial', argument: 'destination', traits: call.is_read_only ? undefined : ['upload'] };
  return [
    ...(call.destination ? spellDestination(call.destination) : []).map((one) => asTarget(one, 'destination', effect)),
    ...(call.target_paths?.length ? asDeclared(targets, call.target_paths) : targets),
  ];
}
