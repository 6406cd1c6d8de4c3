import type { Per } from '../model/rule-types';
import { type Meter, windowFor } from './meter';
import { freesAt, grantedIn, type Tally, usedIn } from './tally';

interface Subject {
  subject: string;
  per: Per;
  tenant_id?: string;
}

/** In the meter's own unit. */
export interface Usage extends Subject {
  used: number;
  limit: number;
  refillsAt?: number;
  resetsAt?: number;
}

/** Reads back what `principalOf` wrote. */
function subjectOf(principal: string, per: Per): Subject {
  const [mark, subject] = [principal[0], principal.slice(1)];
  if (mark === 'w') return { subject: 'workspace', per };
  if (mark === 'k') return { subject, per: 'key' };
  if (mark !== 'b') return { subject, per };
  const end = subject.indexOf('\u001f');
  return { subject: subject.slice(end + 1), per, tenant_id: subject.slice(0, end) };
}

/** How much of a budget one of its cells has used. */
export function usageOf({ meter, max }: { meter: Meter; max: number }, cell: string, tally: Tally, now: number): Usage {
  const subject = subjectOf(cell.slice(meter.id.length + 1), meter.per);
  const windowMs = subject.per === 'key' ? windowFor(meter, { key_id: subject.subject }) : meter.windowMs;
  const [used, limit] = [usedIn(tally, windowMs, now), max + grantedIn(tally, now)];
  return {
    ...{ ...subject, used, limit },
    refillsAt: freesAt(tally, windowMs, Math.min(used, limit) - 1),
    resetsAt: freesAt(tally, windowMs, 0),
  };
}

export function fullestFirst(a: Usage, b: Usage): number {
  return b.used * a.limit - a.used * b.limit || b.used - a.used || a.subject.localeCompare(b.subject, 'en');
}
