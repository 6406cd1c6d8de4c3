import type { ListedKey } from '@/lib/contracts/keys';
import { CODING_AGENTS_SCOPE } from '@/lib/engine/tools/built-ins';
import { compileScopes } from '@/lib/engine/tools/scopes';
import type { WayId } from './snippets';
import { WAYS } from './ways';

/** Why no call of this key could pass this way, as the end of "This key …". */
export function whyUnfit({ scopes, mode, frozen }: ListedKey, way: WayId): string | undefined {
  if (frozen) return 'is frozen';
  const { grants } = compileScopes(scopes);
  if (WAYS[way].protocol) return grants('model:chat') ? undefined : 'lacks the scope model:chat';
  if (mode === 'observe') return undefined;
  if (way === 'claude-code') return grants(CODING_AGENTS_SCOPE) ? undefined : `lacks the scope ${CODING_AGENTS_SCOPE}`;
  return scopes.some((scope) => scope.startsWith('tool:') && !scope.endsWith('_blocked'))
    ? undefined
    : 'has no tool scope';
}
