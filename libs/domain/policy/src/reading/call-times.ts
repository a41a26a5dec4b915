import { DAY_MS, readTime, timePlus, type DateOrder, type JsonObject, type TimeReading } from '#lib/domain/events';
import type { Utterance } from './call.js';
import { CALL_NAMES, isBlank, keysFor, TURN_NAMES, type Report } from './members.js';

const MAX_OFFSET_SECONDS = 1e7;
const HOUR = 3600;
const NUMBER = /^(\d+(?:[.,]\d+)?(?:e[+-]?\d+)?) ?s?$/i;
/** The first mark of 1,204.5 or 1 204. */
const THOUSANDS = /(?<=^\d{1,3})(?: (?=\d{3}\b)|,(?=\d{3}\.)|\.(?=\d{3},))/;
const CLOCK = /^(?:(\d\d?):)?(\d{1,3}):([0-5]\d(?:[.,]\d+)?)(?: ?([AP])M)?$/i;
const NUMERIC_DATE = /^(\d\d?)[./-](\d\d?)[./-]\d\d/;
/** Not 26-05-03, whose year may be either end. */
const SHORT_YEAR = /(?<=^\d\d?(?:[./]\d\d?[./]|-[a-z]{3}-))(?=\d\d\b)/i;

const textOf = (value: unknown): string =>
  typeof value === 'string' || typeof value === 'number' ? String(value).normalize('NFKC').trim() : '';
const decimal = (text = '0'): number => Number(text.replace(',', '.'));

/** A number of seconds. A larger number is a Unix time. */
export function secondsIn(value: unknown): number | null {
  const seconds = decimal(NUMBER.exec(textOf(value).replace(THOUSANDS, ''))?.[1] ?? 'none');
  return seconds <= MAX_OFFSET_SECONDS ? seconds : null;
}

/** A date that has lost its format in a spreadsheet: days since the end of 1899, for the years 2000 to 2099. */
export function serialDayIn(value: unknown): number | null {
  const days = secondsIn(value) ?? 0;
  return days >= 36_526 && days < 73_051 ? days : null;
}

function dateTextOf(value: unknown): string {
  const days = serialDayIn(value);
  if (days === null) return textOf(value);
  const time = timePlus('1899-12-30T00:00:00.000Z', Math.round(days * DAY_MS));
  return Number.isInteger(days) ? time.slice(0, 10) : time;
}

/** The seconds in 00:01:23, 1:23 or 2:05 PM. */
export function clockIn(value: unknown): number | null {
  const [, ...parts] = CLOCK.exec(textOf(value)) ?? [];
  const [hours, minutes, seconds, half] = parts as (string | undefined)[];
  if (minutes === undefined) return null;
  const total = decimal(hours) * HOUR + decimal(minutes) * 60 + decimal(seconds);
  if (!half) return total;
  return ((hours ? total : total * 60) % (12 * HOUR)) + (half.toUpperCase() === 'P' ? 12 * HOUR : 0);
}

/** The order that some dates show, as 13/05/2026 does. None if they show both. */
export function dateOrderIn(values: unknown[]): DateOrder | undefined {
  const dates = values.map((value) => NUMERIC_DATE.exec(textOf(value)) ?? []);
  const [dayFirst, monthFirst] = [1, 2].map((part) => dates.some((date) => Number(date[part]) > 12));
  return dayFirst === monthFirst ? undefined : dayFirst ? 'dmy' : 'mdy';
}

/** As `readTime`, with the short years and serial days that spreadsheets write, and with the remedy for an ambiguous date. */
export function readCallTime(value: unknown, order: DateOrder | undefined): TimeReading {
  const reading = readTime(dateTextOf(value).replace(SHORT_YEAR, '20'), order);
  if (reading.time !== null) return reading;
  const remedy = reading.isAmbiguous ? ', or pass --date-order dmy or mdy (?date_order=dmy)' : '';
  return { ...reading, fault: reading.fault + remedy };
}

const startKeys = keysFor(CALL_NAMES.start);
const timeKeys = keysFor(TURN_NAMES.time);
const given = (value: JsonObject, keys: string[]): string[] => keys.filter((key) => !isBlank(value[key]));

/** A call's start, whose day and hour may be two members. */
export function startOf(call: JsonObject, order: DateOrder | undefined): { key: string; reading: TimeReading } | null {
  const [key, ...others] = given(call, startKeys(call));
  if (key === undefined) return null;
  const day = clockIn(call[key]) === null ? undefined : others.find((other) => /date/i.test(other));
  return { key, reading: readCallTime(day ? `${dateTextOf(call[day])} ${textOf(call[key])}` : call[key], order) };
}

type Timing = Pick<Utterance, 'at' | 'seconds'> & { clockKey?: string; day?: string; commaKey?: string };

function timingOf(
  turn: JsonObject,
  order: DateOrder | undefined,
  report: (key: string, message: string) => void,
): Timing {
  const keys = given(turn, timeKeys(turn));
  const timing: Timing = {};
  // A turn may have both of the documented members.
  for (const key of keys.filter((each, i) => i === 0 || each === 'timestamp').reverse()) {
    const value = turn[key];
    const isMs = /(_m|[ -]m|M)s$|MS$/.test(key) && Number(value) >= 0;
    const [seconds, clock] = [secondsIn(isMs ? Number(value) / 1000 : value), clockIn(value)];
    if (!isMs && /^[1-9],\d{3}$/.test(textOf(value))) timing.commaKey = key;
    if (seconds !== null) timing.seconds = seconds;
    else if (clock !== null) Object.assign(timing, { seconds: clock, clockKey: key });
    else {
      const reading = readCallTime(value, order);
      if (reading.time !== null) timing[reading.wholeDay ? 'day' : 'at'] = reading.time;
      else report(key, reading.fault.replace('must be a time', 'must be seconds from the start, or a time'));
    }
  }
  return timing;
}

/** A column of times may also hold seconds. It holds serial days if all its numbers could be, and lie within one. */
function withSerialDaysSpelled(turns: [number, JsonObject][]): [number, JsonObject][] {
  const first = turns[0]?.[1] ?? {};
  const [key = ''] = given(first, startKeys(first));
  const day = serialDayIn(first[key]);
  const isNear = (value: unknown): boolean => isBlank(value) || Math.abs((serialDayIn(value) ?? 0) - (day ?? 0)) < 1;
  if (day === null || !turns.every(([, turn]) => isNear(turn[key]))) return turns;
  return turns.map(([place, turn]) => [place, { ...turn, [key]: dateTextOf(turn[key]) }]);
}

/** When a call began, and each of its turns. `turns` holds those that were spoken, by their places in the list. */
export function timesOf(
  call: JsonObject,
  list: string,
  turns: [place: number, turn: JsonObject][],
  order: DateOrder | undefined,
  report: Report,
): { startedAt: string | null; timings: Timing[] } {
  const { key = '', reading } = startOf(call, order) ?? {};
  if (reading?.time === null) report([key], reading.fault);
  const timings = withSerialDaysSpelled(turns).map(([i, turn]) =>
    timingOf(turn, order, (name, message) => report([list, i, name], message)),
  );
  // 1,204 is taken for a decimal, as in 12,5. After 950 it is more likely a thousand, and would jump to the start.
  for (const [n, { commaKey }] of timings.entries())
    if (commaKey && (timings[n - 1]?.seconds ?? 0) >= 100)
      report(
        [list, turns[n]?.[0] ?? 0, commaKey],
        'may have a decimal comma or a thousands separator: write it as 1.204 or 1204',
      );
  const start = reading?.time ?? timings.find(({ day }) => day)?.day ?? null;
  const hasHour = reading?.time != null && !reading.wholeDay;

  // No call is silent for its first hour, so such a clock tells the time of day.
  const first = timings.findIndex(({ clockKey }) => clockKey);
  const { seconds: firstClock, clockKey = '' } = timings[first] ?? {};
  const clocks = timings.filter((timing) => timing.clockKey);
  if (
    start &&
    firstClock &&
    firstClock >= HOUR &&
    clocks.every(({ seconds }) => (seconds ?? 0) >= HOUR || firstClock >= 22 * HOUR)
  ) {
    const midnight = `${start.slice(0, 10)}T00:00:00.000Z`;
    for (const timing of clocks) {
      const ms = (timing.seconds ?? 0) * 1000;
      timing.at = timePlus(midnight, ms < firstClock * 1000 - DAY_MS / 2 ? ms + DAY_MS : ms);
      timing.seconds = null;
    }
    if (hasHour && Math.abs(Date.parse(clocks[0]?.at ?? '') - Date.parse(start)) >= HOUR * 1000)
      report(
        [list, turns[first]?.[0] ?? 0, clockKey],
        "is a time of day that is not near the call's start in UTC. Write it with its date and zone",
      );
  }
  // Midnight stands in for an hour that is not known. Beside turns with real times it would stretch the time to disclosure.
  return { startedAt: hasHour || !timings.some(({ at }) => at) ? start : null, timings };
}
