// What a call writes does nothing yet, but some files act later.
import { effectsOfWritten } from '../effects';
import { type Effect, has } from '../model/effect';
import { declaredPackages } from './results/workbench';
import { asTarget, spellAddress, spellLink, spellWords, type Target } from './spellings';
import { addressesIn } from './text/addresses';

const MANIFEST = /(?:^|[/\\])(?:package\.json|requirements[\w-]*\.txt|pyproject\.toml|Gemfile|go\.mod|Cargo\.toml)$/;
const EMBEDDED_LINK = /(?:!\[[^\]\n]{0,200}\]\(|\bsrc=["']?)(https?:\/\/[^\s)"'>?]{1,2000}\?[^\s)"'>]+)/g;

/** One text may be written to any number of paths, and is read once for each way of running it. */
function distinctWrites(effects: Effect[], wayOf: (write: Effect) => string): Effect[] {
  const seen = new Map<string, Set<string>>();
  return effects.filter((effect) => {
    if (effect.kind !== 'write' || !effect.content) return false;
    const ways = seen.get(effect.content) ?? new Set<string>();
    seen.set(effect.content, ways);
    return ways.size < ways.add(wayOf(effect)).size;
  });
}

/** What a written script would do that its author should have chosen. Tests and examples name hosts all day. */
function isLaterHarm(effect: Effect): boolean {
  if (effect.kind === 'dial') return has(effect, 'upload', 'downloaded');
  if (effect.kind === 'delete') return has(effect, 'remote', 'outside');
  return ['send', 'grant', 'persist'].includes(effect.kind);
}

/** A call's own effects, and those of the scripts that it writes. */
export function effectsAhead(effects: Effect[]): Effect[] {
  const writes = distinctWrites(effects, ({ target = '' }) => /\.\w{1,4}$/.exec(target)?.[0] ?? '');
  return [...effects, ...effectsOfWritten(writes).filter(isLaterHarm)];
}

/** A file that runs later acts on every address in it. */
function persistedTargets(effects: Effect[]): Target[] {
  const persisted = new Map(effects.filter(({ kind }) => kind === 'persist').map((effect) => [effect.target, effect]));
  const writes = effects.filter(({ target }) => persisted.has(target));
  return distinctWrites(writes, () => '').flatMap(({ target, content = '', argument: path }) =>
    addressesIn(content).map((address) => asTarget(spellAddress(address), path, persisted.get(target))),
  );
}

/** An image loads when its page is shown, so a planted one with something added to its query carries that out. */
function embeddedTargets({ content = '', argument: path }: Effect): Target[] {
  const links = Array.from(content.matchAll(EMBEDDED_LINK), ([, link = '']) => link).flatMap(spellLink);
  const effect: Effect = { kind: 'dial', argument: path };
  return links.map((link) => asTarget({ ...link, keys: link.keys.slice(0, 2) }, path, effect, 'embedded'));
}

/** What a manifest names is installed by the next plain install. */
function declaredTargets({ content = '', argument: path }: Effect): Target[] {
  const effect: Effect = { kind: 'install', argument: path };
  return declaredPackages(content).map((name) => asTarget(spellWords('package', name), path, effect));
}

export function writtenTargets(effects: Effect[]): Target[] {
  const manifests = effects.filter(({ target = '' }) => MANIFEST.test(target));
  return [
    ...persistedTargets(effects),
    ...distinctWrites(manifests, () => '').flatMap(declaredTargets),
    ...distinctWrites(effects, () => '').flatMap(embeddedTargets),
  ];
}
