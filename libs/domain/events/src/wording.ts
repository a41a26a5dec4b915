import { uniq } from 'es-toolkit';
import { compareNaturally } from './collections.js';

const MAX_LISTED = 20;

/** With commas between thousands. It uses no locale, so every machine writes the same text. */
export const whole = (count: number): string => String(count).replace(/\B(?=(\d{3})+$)/g, ',');

/** "1 run", "1,200 runs". */
export const countOf = (count: number, noun: string): string => `${whole(count)} ${noun}${count === 1 ? '' : 's'}`;

/** To the nearest of its largest unit: "45 seconds", "3 hours". */
export function durationOf(ms: number): string {
  const units = { day: 86_400, hour: 3600, minute: 60 };
  const [unit, seconds] = Object.entries(units).find(([, length]) => ms >= 2000 * length) ?? ['second', 1];
  return countOf(Math.round(ms / 1000 / seconds), unit);
}

/** Distinct names in natural order, cut short so that a sentence stays readable. */
export function listOf(names: string[]): string {
  const all = uniq(names);
  // Sorting a name for each run of a large campaign would take seconds, so only the first are kept in order.
  const first: string[] = [];
  for (const name of all) {
    first.splice(first.findLastIndex((other) => compareNaturally(other, name) < 0) + 1, 0, name);
    first.length = Math.min(first.length, MAX_LISTED);
  }
  return `${first.join(', ')}${all.length > MAX_LISTED ? ` and ${all.length - MAX_LISTED} more` : ''}`;
}

/** Ids come from evidence, and people paste the commands that name them. */
export const shellWord = (text: string): string =>
  /^[\w.:/@+-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;

const NOISE = 1e-9;

/**
 * A rate or an effect, as the fraction that profiles and the API use. Three places, unless that would make
 * some look like none, or most look like all.
 */
export function figure(value: number): string {
  if (Math.abs(value) < NOISE) return '0';
  const rounded = Number(value.toFixed(3));
  const lost = value - rounded;
  if (!Number.isInteger(rounded) || Math.abs(lost) < NOISE) return String(rounded);
  return String(Number((rounded + Number(lost.toPrecision(1))).toFixed(9)));
}

export const signed = (value: number): string => `${value >= NOISE ? '+' : ''}${figure(value)}`;
