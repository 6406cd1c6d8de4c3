import { invalidField } from '@/lib/contracts/errors';
import type { DateOrder, ImportOptions } from '@/lib/contracts/imports';
import type { WallClock } from '@/lib/engine/anomalies/wall-clock';
import { DAY_MS } from '@/lib/engine/model/units';
import { quoted } from './line-error';

const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];

const CENTURY = 2000;
const EPOCH = /^(\d{10}|\d{13}|\d{16}|\d{19})(?:[.,](\d+))?$/;
const DATE_AND_TIME =
  /^(.{6,40}?)(?:T|,?\s{1,3})(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d{1,9}))?)?\s?(?:([AP])M)?\s?(Z|UTC|GMT)?\s?(?:([+-])(\d\d):?(\d\d)?)?$/i;
const YEAR_FIRST = /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)$/;
const YEAR_LAST = /^(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)$/;
const NAMED_MONTH = /^(?:[a-z]+,\s)?(?:(\d\d?)[\s-]([a-z]{3,9})|([a-z]{3,9})\s(\d\d?)),?[\s-](\d{4})$/i;

type Day = [year: number, month: number, day: number];

/** Reads the times of one file. It refuses whatever could mean two different moments. */
export class TimeReader {
  private orderSeen: DateOrder | undefined;

  constructor(
    private readonly clock: WallClock,
    private readonly options: Pick<ImportOptions, 'date_order' | 'timezone'>,
  ) {}

  /** `zone` is what the column's header says. */
  read(value: string | number, zone?: string): number {
    const text = String(value).trim();
    const [, whole, fraction = ''] = EPOCH.exec(text) ?? [];
    // Seconds, milliseconds, microseconds and nanoseconds all begin with the same ten digits.
    if (whole) return Number((whole + fraction).padEnd(13, '0').slice(0, 13));

    const parts = DATE_AND_TIME.exec(text);
    const day = parts && this.readDay(parts[1] ?? '', text);
    if (!parts || !day) throw unreadable(text);
    const [, , hours, minutes, seconds = '0', millis = '', half, utc, sign, offsetHours, offsetMinutes = '0'] = parts;
    const hour = half ? (Number(hours) % 12) + (half.toUpperCase() === 'P' ? 12 : 0) : Number(hours);
    const [year, month, date] = day;
    const reading = Date.UTC(
      year,
      month - 1,
      date,
      hour,
      Number(minutes),
      Number(seconds),
      Number(millis.padEnd(3, '0').slice(0, 3)),
    );
    // Date.UTC carries 31 February over into March.
    const exists = new Date(reading).getUTCDate() === date && month >= 1 && month <= 12;
    if (
      !exists ||
      Number(minutes) > 59 ||
      Number(seconds) > 59 ||
      (half && Number(hours) > 12) ||
      Number(offsetHours) > 14
    ) {
      throw invalidField('at', `${quoted(text)} is not a time that exists`);
    }
    if (sign) return reading - Number(`${sign}1`) * (Number(offsetHours) * 60 + Number(offsetMinutes)) * 60_000;
    if (utc || /^(?:UTC|GMT|Z)$/i.test(zone ?? '')) return reading;
    if (zone && !this.options.timezone)
      throw invalidField('at', `its header says ${quoted(zone)}; set timezone to the zone that is meant`);
    return this.onTheClock(reading, text);
  }

  private readDay(text: string, whole: string): Day | undefined {
    const yearFirst = YEAR_FIRST.exec(text);
    if (yearFirst) return [Number(yearFirst[1]), Number(yearFirst[2]), Number(yearFirst[3])];
    const [, first, separator = '', second, last] = YEAR_LAST.exec(text) ?? [];
    if (last) return this.readNumbers([Number(first), Number(second), Number(last)], separator, whole);
    const named = NAMED_MONTH.exec(text);
    if (!named) return undefined;
    const month = MONTHS.indexOf((named[2] ?? named[3] ?? '').slice(0, 3).toLowerCase()) + 1;
    return month ? [Number(named[5]), month, Number(named[1] ?? named[4])] : undefined;
  }

  private readNumbers([first, second, last]: Day, separator: string, text: string): Day {
    const { date_order } = this.options;
    const year = last < 100 ? CENTURY + last : last;
    const yearFirst: Day = [CENTURY + first, second, last];
    if (date_order === 'ymd' && last < 100) return yearFirst;
    const given = date_order === 'ymd' ? undefined : date_order;
    // Read year last, 26/12/04 is a date long past. Read year first, it is a recent one, as history usually is.
    const mayBeYearFirst =
      first > last && second <= 12 && last >= 1 && Date.UTC(yearFirst[0], second - 1, last) <= Date.now() + DAY_MS;
    if (!given && last < 100 && (mayBeYearFirst || separator === '-')) {
      const mend = 'set date_order to ymd, dmy or mdy, or write dates as 2030-01-31';
      throw invalidField('at', `${quoted(text)} is ambiguous: the year could come first or last; ${mend}`);
    }
    const order = given ?? (separator === '.' ? 'dmy' : this.orderOf(first, second, text));
    return order === 'dmy' ? [year, second, first] : [year, first, second];
  }

  private orderOf(first: number, second: number, text: string): DateOrder {
    if (first === second) return 'dmy';
    const order = first > 12 ? 'dmy' : second > 12 ? 'mdy' : undefined;
    if (order && order === (this.orderSeen ??= order)) return order;
    const problem = order
      ? 'has day and month the other way round from an earlier line'
      : 'is ambiguous: the day or the month could come first';
    throw invalidField('at', `${quoted(text)} ${problem}; set date_order to dmy or mdy, or write dates as 2030-01-31`);
  }

  private onTheClock(reading: number, text: string): number {
    const [instant, other] = this.clock.instantsOf(reading);
    if (instant !== undefined && other === undefined) return instant;
    const problem = other === undefined ? 'was skipped' : 'is ambiguous: it came twice';
    throw invalidField(
      'at',
      `${quoted(text)} ${problem} when the clocks changed in ${this.clock.timeZone}; add its offset, or set timezone`,
    );
  }
}

function unreadable(text: string): Error {
  return invalidField(
    'at',
    `${quoted(text)} is not a date with a time; write it as 2030-01-31T09:00:00Z, or as epoch seconds or milliseconds`,
  );
}
