import { z } from 'zod';
import { LIMITS } from './limits';

/** An id or name that a caller chooses. */
export const identifier = z.string().min(1).max(LIMITS.idLength);

/** In an answer: a handler gives a Date, epoch milliseconds or text, and the caller reads RFC 3339. */
export const timeOut = z
  .union([z.date(), z.number(), z.string()])
  .transform((time) => new Date(time).toISOString())
  .pipe(z.iso.datetime());

/** In a request: RFC 3339, which the handler receives as a Date. */
export const timeIn = z.iso
  .datetime({ offset: true, error: 'must be an RFC 3339 time, such as 2030-01-31T09:00:00Z' })
  .transform((time) => new Date(time));

/** In an answer: a count that the database may give as a bigint. */
export const countOut = z.union([z.number(), z.bigint()]).transform(Number).pipe(z.number());

export const usd = z.number().min(0).max(1e9);

export const jsonObject = z.record(z.string(), z.unknown());

const SECONDS_IN = { '': 1, s: 1, m: 60, h: 3600, d: 86_400 } as const;
const WINDOW = /^(\d{1,8})([smhd]?)$/;
const WINDOW_HINT = 'must be a length of time up to 90 days, such as 90m, 24h, 7d or a number of seconds';

/** `90m`, `24h`, `7d` or seconds, which the handler receives as seconds. */
export const windowSeconds = z
  .union([z.string(), z.number()], WINDOW_HINT)
  .transform((window) => {
    const [, amount = 0, unit = ''] = WINDOW.exec(String(window)) ?? [];
    return Number(amount) * SECONDS_IN[unit as keyof typeof SECONDS_IN];
  })
  .pipe(
    z
      .number()
      .min(1, WINDOW_HINT)
      .max(90 * SECONDS_IN.d, WINDOW_HINT),
  );

export const pageQuery = z.object({
  limit: z.coerce.number<number | string>().int().min(1).max(LIMITS.pageSize).default(100),
  cursor: z.string().min(1).max(1000).optional(),
});
export type PageQuery = z.output<typeof pageQuery>;

export interface Page<Item> {
  items: Item[];
  next_cursor: string | null;
}

export function pageOf<Item extends z.ZodType>(
  item: Item,
): z.ZodObject<{ items: z.ZodArray<Item>; next_cursor: z.ZodNullable<z.ZodString> }> {
  return z.object({ items: z.array(item), next_cursor: z.string().nullable() });
}
