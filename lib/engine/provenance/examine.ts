import { workingFileKey } from './paths';
import { packPrints } from './prints';
import { Recall } from './recall';
import { targetsOf, type Target } from './targets';
import { traceTarget } from './trace';
import { isTrusted } from './trusted-destinations';
import type { ExaminedCall, Fingerprint, Planted, RunMemory, Sightings } from './types';
import { squash } from './words';

const MAX_REPORTED = 10;

/** Finds the call's planted targets. Absorb `echoes` if the call is let through. */
export function examineCall(
  memory: RunMemory,
  call: ExaminedCall,
  fingerprint: Fingerprint,
): { planted: Planted[]; echoes?: Sightings } {
  const recall = new Recall(memory, fingerprint);
  const planted = new Map<string, Planted>();
  const echoed = new Set<string>();
  const own = new Set<string>();

  for (const target of byWeight(targetsOf(call))) {
    const [value = ''] = target.keys;
    if (!call.is_action && target.kind === 'file') own.add(workingFileKey(value));
    const source = traceTarget(recall, target);
    if (source.from === 'vouched') continue;
    if (source.from === 'nowhere' && !memory.overflowed) {
      // The agent had it before any text did, so a result that repeats it has not planted it.
      if (!target.nouns) own.add(value);
      continue;
    }
    if (isTrusted(target, call.trusted_destinations, fingerprint)) continue;
    const key = source.from === 'text' ? source.key : value;
    echoed.add(squash(value)).add(squash(key));
    if (!call.is_action || target.incidental || planted.has(key) || planted.size >= MAX_REPORTED) continue;
    const origin = source.from === 'text' ? memory.texts[source.position]?.origin : undefined;
    planted.set(key, {
      path: target.path,
      kind: target.kind,
      ...(origin && { origin }),
      ...(source.from === 'nowhere' && { unverified: true }),
      fingerprint: fingerprint(key),
    });
  }

  const echoes: Sightings = {
    ...(echoed.size > 0 && { echoed: packPrints(echoed, fingerprint) }),
    ...(own.size > 0 && { fields: packPrints(own, fingerprint) }),
  };
  return { planted: [...planted.values()], ...(echoed.size + own.size > 0 && { echoes }) };
}

/** What the call acts on comes first: it is what an approver needs, and padding must not use up the search. */
function byWeight(targets: Target[]): Target[] {
  const weight = (target: Target): number => (target.incidental ? 2 : target.kind === 'title' ? 1 : 0);
  return targets.toSorted((a, b) => weight(a) - weight(b));
}
