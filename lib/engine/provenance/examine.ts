import type { Planted } from '../model/planted';
import type { ExaminedCall } from './call';
import { updateOf } from './call-update';
import { deedMarks, plantedDeeds } from './deeds';
import { valueOf } from './exemptions/case';
import { isExempt } from './exemptions/table';
import { mark } from './memory/marks';
import { Recall } from './memory/recall';
import type { Fingerprint, MemoryUpdate, RunMemory } from './memory/types';
import type { Target } from './spellings';
import { targetsOf } from './targets';
import { siteOf } from './text/addresses';
import { type Traced, traceTarget } from './trace';
import { isTrusted } from './trusted-destinations';
import { effectsAhead } from './written';

const MAX_REPORTED = 10;
/** Weighing an exemption looks at the whole call, so in a call with more planted targets the rest get none. */
const MAX_EXEMPT = 100;

export interface Examination {
  planted: Planted[];
  /** To be absorbed, under the call's own origin, if the call is let through. */
  update?: MemoryUpdate;
}

/** What the call acts on comes first: it is what an approver needs, and padding must not use up the search. */
function byWeight(targets: Target[]): Target[] {
  const weight = ({ effect, kind }: Target): number =>
    effect ? Number(kind === 'title' || effect.kind === 'write') : 2;
  return targets.toSorted((a, b) => weight(a) - weight(b));
}

/** Finds what in a call was chosen by text that an outsider could have written. */
export function examineCall(memory: RunMemory, call: ExaminedCall, fingerprint: Fingerprint): Examination {
  const recall = new Recall(memory, call.key_id, fingerprint);
  const effects = recall.hasText ? effectsAhead(call.effects) : call.effects;
  const traced = byWeight(targetsOf(call, effects)).map((target) => ({ target, source: traceTarget(recall, target) }));
  const aims = traced.filter(({ target, source }) => target.effect && source.from !== 'irrelevant');
  const planted = new Map<string, Omit<Planted, 'fingerprint'>>();
  const marks: string[] = [];
  const cleared = new Set<Traced>();
  let weighed = 0;

  for (const aim of aims) {
    const { target, source } = aim;
    const { path, kind } = target;
    const value = valueOf(aim);
    const isUnverified = source.from === 'nowhere' && recall.isPartial;
    if (planted.size >= MAX_REPORTED || (source.from !== 'text' && !isUnverified)) continue;
    const key = source.from === 'text' ? source.key : value;
    const origin = source.from === 'text' ? recall.originAt(source.position) : undefined;
    const isVerbatim = source.from === 'text' && key === value;
    if (isTrusted(target, call.trusted_destinations, fingerprint)) {
      cleared.add(aim);
    } else if (weighed++ < MAX_EXEMPT && isExempt({ call, recall, target, value, isVerbatim, origin, aims })) {
      if (target.effect?.kind === 'dial') marks.push(mark.opened(value));
    } else if (!planted.has(key)) {
      const effect = target.effect?.kind;
      planted.set(key, { path, kind, effect, ...(isUnverified ? { unverified: true } : origin && { origin }) });
    }
  }

  const deeds = call.is_read_only || !recall.hasText ? [] : plantedDeeds(recall, call, effects, aims);
  if (!call.is_read_only && deeds.length === 0) marks.push(...deedMarks(call));
  for (const { key, links, effect } of planted.size === 0 ? deeds.slice(0, MAX_REPORTED) : []) {
    if (call.trusted_destinations.includes(fingerprint(key))) continue;
    const origin = recall.originAt(recall.positionOf(links));
    planted.set(key, { path: '$', kind: 'action', effect: effect?.kind, ...(origin && { origin }) });
  }

  for (const { target } of planted.size === 0 ? aims : [])
    if (target.effect?.kind === 'dial') marks.push(mark.site(siteOf(target.keys[0] ?? '')));
  const followed = traced.filter((one) => !cleared.has(one));
  return {
    planted: [...planted].map(([key, found]) => Object.assign(found, { fingerprint: fingerprint(key) })),
    update: updateOf(recall, call, followed, marks, fingerprint),
  };
}
