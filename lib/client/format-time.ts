export type Instant = string | number | Date;

export const MINUTE_MS = 60_000;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

const units = [
  { short: 'd', ms: DAY_MS },
  { short: 'h', ms: HOUR_MS },
  { short: 'm', ms: MINUTE_MS },
  { short: 's', ms: 1000 },
];

function inReadersZone(options: Intl.DateTimeFormatOptions): (instant: Instant) => string {
  const format = new Intl.DateTimeFormat(undefined, options);
  return (instant) => format.format(new Date(instant));
}

const day = { month: 'short', day: 'numeric' } as const;
const minute = { hour: '2-digit', minute: '2-digit', hourCycle: 'h23' } as const;
const formatDay = inReadersZone(day);
const formatMinute = inReadersZone(minute);
const formatDayMinute = inReadersZone({ ...day, ...minute });
const formatDate = inReadersZone({ dateStyle: 'medium' });
export const formatClock = inReadersZone({ ...minute, second: '2-digit' });
export const formatDateTime = inReadersZone({ ...day, ...minute, second: '2-digit' });
export const formatFullTime = inReadersZone({ dateStyle: 'medium', timeStyle: 'long', hourCycle: 'h23' });

export function formatAxisTime(instant: Instant, spanMs: number): string {
  if (spanMs > 10 * DAY_MS) return formatDay(instant);
  if (spanMs > 1.5 * DAY_MS) return formatDayMinute(instant);
  return spanMs > 10 * MINUTE_MS ? formatMinute(instant) : formatClock(instant);
}

export function formatRelative(instant: Instant, now = Date.now()): string {
  const aheadMs = new Date(instant).getTime() - now;
  const distanceMs = Math.abs(aheadMs);
  if (distanceMs > 30 * DAY_MS) return formatDate(instant);
  const unit = units.find(({ ms }) => distanceMs >= ms);
  if (!unit || (aheadMs < 0 && distanceMs < MINUTE_MS)) return 'just now';
  const distance = `${Math.round(distanceMs / unit.ms)}${unit.short}`;
  return aheadMs < 0 ? `${distance} ago` : `in ${distance}`;
}

/** The two largest units, such as "1h 5m". */
export function formatDuration(durationMs: number): string {
  const index = units.findIndex(({ ms }) => durationMs >= ms);
  const [large, small] = index < 0 ? [] : units.slice(index);
  if (!large) return `${Math.round(durationMs)} ms`;
  if (!small) return `${Math.floor(durationMs / 100) / 10}s`;
  const rest = Math.floor((durationMs % large.ms) / small.ms);
  return `${Math.floor(durationMs / large.ms)}${large.short}${rest > 0 ? ` ${rest}${small.short}` : ''}`;
}

/** The value that a `datetime-local` input takes. */
export function toLocalInput(instant: Instant): string {
  const date = new Date(instant);
  return new Date(date.getTime() - date.getTimezoneOffset() * MINUTE_MS).toISOString().slice(0, 16);
}
