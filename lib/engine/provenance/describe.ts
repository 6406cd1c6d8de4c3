import type { Planted } from './types';

/** The sentence an approver reads. It never holds the value. */
export function describePlanted({ kind, path, origin, unverified }: Planted): string {
  const subject = `This ${kind} (${path.replace(/^\$\./, '')})`;
  if (unverified)
    return `${subject} comes from neither the user nor a field of a result, and the run has read more text than can be checked.`;
  if (!origin) return `${subject} appears only in the text of an earlier result.`;
  return `${subject} appears only in the text returned by ${origin.tool_name}, call ${origin.call_number}.`;
}
