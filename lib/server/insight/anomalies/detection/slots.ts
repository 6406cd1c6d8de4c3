import { Prisma } from '@/lib/server/platform/db/generated/client';

/** SQL for two lists of five-minute totals, added or subtracted place by place. Null if either is not known. */
export function sumOfSlots(left: string, right: string, operator: '+' | '-' = '+'): Prisma.Sql {
  return Prisma.raw(`CASE WHEN ${left} IS NOT NULL AND ${right} IS NOT NULL
    THEN ARRAY(SELECT one ${operator} other FROM unnest(${left}, ${right}) AS slot(one, other)) END`);
}

export const ADD_TO_IMPORTED_HOUR = Prisma.sql`
  ON CONFLICT (workspace_id, import_id, key_id, tool_name, metric, start) DO UPDATE SET
    total = h.total + EXCLUDED.total, calls = h.calls + EXCLUDED.calls, slots = ${sumOfSlots('h.slots', 'EXCLUDED.slots')}`;
