import { uniq } from 'es-toolkit';
import { DateTime } from 'luxon';
import { z } from 'zod';

/** `time` is UTC with milliseconds, which sorts as text. With `wholeDay`, no hour was given and it is the day's start. */
export type TimeReading =
  { time: string; wholeDay: boolean; fault?: undefined } | { time: null; fault: string; isAmbiguous?: true };

/** Whether 03/05/2026 has its day or its month first. */
export const DATE_ORDERS = ['dmy', 'mdy'] as const;
export type DateOrder = (typeof DATE_ORDERS)[number];

export const DAY_MS = 24 * 60 * 60 * 1000;

/** How nearly every time is written, on a day that its month has in every year. It needs no parser, which is slow. */
const PLAIN_UTC =
  /^[1-9]\d{3}-(?!02-(29|3)|(04|06|09|11)-31)(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])T([01]\d|2[0-3]):[0-5]\d:[0-5]\d(\.\d{3})?Z$/;

/** From 2001 to 2286, so that 0 for "not set", or 202605050200, is not taken for a time in the 1970s. */
const UNIX = /^(?<seconds>[1-9]\d{9})(?:\.(?<fraction>\d+)|(?<ms>\d{3})(?:\.\d+)?)?$/;

const WEEKDAY = /(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? /.source;
const CLOCK = /(?<clock>\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?|(?<=T)\d{4}(?:\d\d(?:\.\d+)?)?)(?: ?(?<half>[AP]M))?/.source;
/** `date` and git put the year after the clock. */
const LATE_YEAR = /(?: UTC| GMT)?(?<year> \d{4}\b)/.source;
const PARTS = new RegExp(
  `^(?:${WEEKDAY})?(?<day>.+?)(?:(?:,? at |,? |T|_)${CLOCK}(?:${LATE_YEAR})? ?(?<zone>.*))?$`,
  'i',
);

/** A name after the offset, as in "+0200 (CEST)" or "+02:00[Europe/Rome]", adds nothing to it. */
const ZONE =
  /^(?:Z|UTC?|GMT)? ?(?:(?<sign>[+-])(?<hours>[01]?\d|2[0-3])(?::?(?<minutes>[0-5]\d))?(?: ?[([].*| [A-Z]+)?)?$/i;

const DAY_FORMATS = ['yyyyMMdd', 'd M yyyy', 'M d yyyy', 'd MMM yyyy', 'd MMMM yyyy', 'MMM d yyyy', 'MMMM d yyyy'];
const UTC = { zone: 'utc', locale: 'en-US' };
const MAX_LENGTH = 100;
const NO_TIME = { time: null, fault: 'must be a time such as 2026-05-03T05:11:07Z' };

/** Each day that the text can mean, with the day-first reading before the other. */
function daysOf(text: string): string[] {
  const words = text.replace(/(?<=\d)(st|nd|rd|th)\b/i, '').replace(/[ ,./-]+/g, ' ');
  const formats = /^\d{4} /.test(words) ? ['yyyy M d'] : DAY_FORMATS;
  return uniq(formats.flatMap((format) => DateTime.fromFormat(words, format, UTC).toISODate() ?? []));
}

function clockOf(clock: string, half: string | undefined): string {
  const [hour = '', ...rest] = clock.split(':');
  const afternoon = half && DateTime.fromFormat(`${hour} ${half}`, 'h a', UTC).toFormat('HH');
  return [afternoon ?? hour.padStart(2, '0'), ...rest].join(':');
}

function readingOf(time: DateTime, wholeDay = false): TimeReading {
  const text = time.year >= 1000 && time.year <= 9999 ? time.toISO() : null;
  return text === null ? NO_TIME : { time: text, wholeDay };
}

function readText(text: string, order?: DateOrder): TimeReading {
  const unix = UNIX.exec(text)?.groups;
  if (unix) {
    const ms = unix.ms ?? (unix.fraction ?? '').padEnd(3, '0').slice(0, 3);
    return readingOf(DateTime.fromMillis(Number(unix.seconds) * 1000 + Number(ms), UTC));
  }

  const { day: written = '', year = '', clock, half, zone = '' } = PARTS.exec(text)?.groups ?? {};
  const days = daysOf(written + year);
  const [day, other] = order ? [days.at(order === 'dmy' ? 0 : -1)] : days;
  if (day === undefined) return NO_TIME;
  if (other !== undefined)
    return { time: null, fault: `could be ${day} or ${other}: write the year first`, isAmbiguous: true };
  if (clock === undefined) return readingOf(DateTime.fromISO(day, UTC), true);

  const offset = ZONE.exec(zone)?.groups;
  if (!offset) {
    // RFC 2822 also fixes the names of the American zones. Other names, such as IST, mean several things.
    const named = DateTime.fromRFC2822(text, UTC);
    return named.isValid
      ? readingOf(named)
      : { time: null, fault: 'has a zone that is not UTC or an offset such as +02:00' };
  }
  const { sign = '+', hours = '', minutes = '00' } = offset;
  return readingOf(DateTime.fromISO(`${day}T${clockOf(clock, half)}${sign}${hours.padStart(2, '0')}:${minutes}`, UTC));
}

/** A time or a day as people and tools write it. One with no zone is UTC, never local. */
export function readTime(value: unknown, order?: DateOrder): TimeReading {
  if (typeof value !== 'string' && typeof value !== 'number') return NO_TIME;
  const text = String(value);
  if (PLAIN_UTC.test(text)) return { time: text.includes('.') ? text : `${text.slice(0, -1)}.000Z`, wholeDay: false };
  return text.length > MAX_LENGTH ? NO_TIME : readText(text.trim().replace(/\s+/g, ' '), order);
}

/** Null for anything that is not one instant, such as a day with no hour. */
export function parseTime(value: unknown): string | null {
  const reading = readTime(value);
  return reading.time === null || reading.wholeDay ? null : reading.time;
}

/** A refinement for a value that must be one instant. Its message says why it is not. */
export function requireTime(value: string | number, context: z.RefinementCtx): void {
  if (parseTime(value) === null) context.addIssue({ code: 'custom', message: readTime(value).fault ?? NO_TIME.fault });
}

export const timeSchema = z.string().superRefine(requireTime);

/** For times that we wrote ourselves, and compare as text. */
export const exactTimeSchema = z
  .string()
  .refine((text) => parseTime(text) === text, 'must be a UTC time with milliseconds');

export const timePlus = (time: string, ms: number): string => new Date(Date.parse(time) + ms).toISOString();

export function latestTime(a: string | null, b: string | null): string | null {
  return a === null || (b !== null && b > a) ? b : a;
}
