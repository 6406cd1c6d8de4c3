import { isDeepStrictEqual } from 'node:util';
import { invalidField } from '@/lib/contracts/errors';
import { MASK } from '@/lib/engine/detectors';
import { type JsonObject, mapChildren } from '@/lib/engine/json-path';

function childOf(parent: unknown, name: string | number): unknown {
  return typeof parent === 'object' && parent !== null && Object.hasOwn(parent, name)
    ? (parent as JsonObject)[name]
    : undefined;
}

/**
 * An approver edits what they were shown, in which secrets are masked. A value left as shown gets its secret back.
 * A changed one that still holds a mask is refused, since the mask itself would be sent.
 */
export function unmask(edited: unknown, shown: unknown, original: unknown, field = 'arguments'): unknown {
  if (isDeepStrictEqual(edited, shown)) return original;
  if (typeof edited === 'object' && edited !== null)
    return mapChildren(edited, (child, name) =>
      unmask(child, childOf(shown, name), childOf(original, name), `${field}.${name}`),
    );
  if (
    typeof edited === 'string' &&
    edited.includes(MASK) &&
    (shown === undefined || !isDeepStrictEqual(shown, original))
  )
    throw invalidField(field, `still holds ${MASK} in place of a secret; remove that, or leave the value as it was`);
  return edited;
}
