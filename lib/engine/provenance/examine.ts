import { plantedDeed, verbKey } from './deeds';
import { delegatedTarget, goesBackToAuthor, openedKey, type Traced } from './delegation';
import { copiedTokens } from './echoes';
import { leavesOf } from './leaves';
import { workingFileKey } from './paths';
import { packPrints } from './prints';
import { Recall } from './recall';
import { carriesContent, targetsOf, type Target } from './targets';
import { readToolName } from './tool-names';
import { traceTarget } from './trace';
import { isTrusted } from './trusted-destinations';
import type { ExaminedCall, Fingerprint, Planted, RunMemory, Sightings } from './types';
import { squash } from './words';

const MAX_REPORTED = 10;

/** Finds the call's planted targets. If the call is let through, absorb `echoes` under the call's own origin. */
export function examineCall(
  memory: RunMemory,
  call: ExaminedCall,
  fingerprint: Fingerprint,
): { planted: Planted[]; echoes?: Sightings } {
  const recall = new Recall(memory, call.lineage, fingerprint);
  const leaves = leavesOf(call.arguments);
  const targets = byWeight(targetsOf(call, leaves, recall.hasText));
  const traced = targets.map((target) => ({ target, source: traceTarget(recall, target) }));
  const delegated = call.is_action && recall.hasText ? delegatedTarget(memory, recall, call, traced) : undefined;
  const planted = new Map<string, Planted>();
  const recipients = targets.flatMap(({ recipient, keys: [value = ''] }) => (recipient ? value : []));
  // A message comes back, if at all, as a message's text.
  const mayStore =
    recall.hasText &&
    !call.is_read_only &&
    !(recipients.length > 0 && ['send', 'post', 'reply'].includes(readToolName(call.tool_name).verb));
  const echoed = new Set(mayStore ? copiedTokens(recall, leaves) : []);
  const own = new Set<string>();

  const report = (key: string, { path, kind }: Pick<Planted, 'path' | 'kind'>, position: number | undefined): void => {
    if (planted.has(key) || planted.size >= MAX_REPORTED) return;
    const origin = position === undefined ? undefined : memory.texts[position]?.origin;
    const finding = position === undefined ? { unverified: true as const } : origin && { origin };
    planted.set(key, { path, kind, ...finding, fingerprint: fingerprint(key) });
  };

  const mayMention = (target: Target): boolean =>
    target.mentioned === true &&
    (recall.has('fields', openedKey(target.keys[0] ?? '')) || goesBackToAuthor(recall, target, recipients));

  for (const { target, source } of traced) {
    const [value = ''] = target.keys;
    if (!call.is_action && target.kind === 'file') own.add(workingFileKey(value));
    if (source.from === 'nowhere' && !memory.overflowed) {
      // The agent had it before any text did, so a result that repeats it has not planted it.
      if (!target.nouns) own.add(value);
      continue;
    }
    if (source.from !== 'text' && source.from !== 'nowhere') continue;
    if (isTrusted(target, call.trusted_destinations, fingerprint)) continue;
    const key = source.from === 'text' ? source.key : value;
    echoed.add(squash(value)).add(squash(key));
    if (target.written) echoed.add(target.written);
    if (target === delegated) own.add(openedKey(value));
    else if (call.is_action && !target.incidental && !mayMention(target))
      report(key, target, source.from === 'text' ? source.position : undefined);
  }

  const aims = traced.filter(({ target, source }) => !target.incidental && source.from !== 'irrelevant');
  if (call.is_action && !call.is_read_only) {
    const deed = plantedDeed(recall, call.tool_name);
    if (deed === undefined) own.add(verbKey(call.tool_name));
    else if (planted.size === 0 && isUnprompted(call, aims) && !call.trusted_destinations.includes(fingerprint(deed)))
      report(deed, { path: '$', kind: 'action' }, recall.positionOf([deed]));
  }

  const unseen = new Set([...own].filter((key) => !recall.has('fields', key)));
  const echoes: Sightings = {};
  if (echoed.size > 0) echoes.echoed = packPrints(echoed, fingerprint);
  if (unseen.size > 0) echoes.fields = packPrints(unseen, fingerprint);
  if (aims.length > 0 && aims.every(({ source }) => source.from === 'user')) echoes.chosen = true;
  return { planted: [...planted.values()], ...(Object.keys(echoes).length > 0 && { echoes }) };
}

/** A bare change to something that the user never named. Writing, editing and replying are everyday work. */
function isUnprompted(call: ExaminedCall, aims: Traced[]): boolean {
  return !aims.some(({ source }) => source.from === 'user') && !carriesContent(call);
}

/** What the call acts on comes first: it is what an approver needs, and padding must not use up the search. */
function byWeight(targets: Target[]): Target[] {
  const weight = (target: Target): number => (target.incidental ? 2 : target.kind === 'title' ? 1 : 0);
  return targets.toSorted((a, b) => weight(a) - weight(b));
}
