import { z } from 'zod';
import {
  canonicalJson,
  compareNaturally,
  correctionsInForce,
  groupBy,
  latestTime,
  readPayload,
  type Correction,
  type LedgerEvent,
} from '#lib/domain/events';
import type { Attempt, Task } from '../figures/task.js';
import { listedTrials } from '../records/records.js';
import { trialSchema, type CellName, type Trial } from '../records/trial.js';
import { TRIAL, TRIAL_BLOCK } from '../streams.js';

const oneSchema = z.compile(trialSchema);
const blockSchema = z.preprocess(listedTrials, z.compile(z.array(trialSchema)));

/** None for an event of another type, or one that cannot be read. */
export function trialsIn(event: Pick<LedgerEvent, 'type' | 'data'>): Trial[] {
  if (event.type === TRIAL_BLOCK) return readPayload(event, blockSchema) ?? [];
  const trial = event.type === TRIAL ? readPayload(event, oneSchema) : null;
  return trial ? [trial] : [];
}

/** Names hold no control character. */
export const cellKey = ({ suite, subject }: CellName): string => `${suite}\n${subject}`;

export const attemptOf = ({ suite, subject, task, ...attempt }: Trial, eventId: string): Attempt =>
  Object.assign(attempt, { eventId });

export const isSameTrial = (a: Attempt, b: Attempt): boolean =>
  canonicalJson({ ...a, eventId: '' }) === canonicalJson({ ...b, eventId: '' });

type ArrivedCell = CellName & { tasks: Map<string, Attempt[]> };

export interface Arrivals {
  /** By `cellKey`, each with its trials by task. */
  cells: Map<string, ArrivedCell>;
  /** The events that hold trials, each with the time of its newest. */
  newest: Map<string, string | null>;
}

export function arrivalsOf(events: LedgerEvent[]): Arrivals {
  const { cells, newest }: Arrivals = { cells: new Map(), newest: new Map() };
  let cell: ArrivedCell | undefined;
  for (const event of events) {
    let latest: string | null | undefined;
    for (const trial of trialsIn(event)) {
      const { suite, subject, task, at = null } = trial;
      if (cell?.suite !== suite || cell.subject !== subject) {
        cell = cells.get(cellKey(trial)) ?? { suite, subject, tasks: new Map() };
        cells.set(cellKey(trial), cell);
      }
      const attempt = attemptOf(trial, event.id);
      if (!cell.tasks.get(task)?.push(attempt)) cell.tasks.set(task, [attempt]);
      latest = at === null ? (latest ?? null) : latestTime(latest ?? null, at);
    }
    if (latest !== undefined) newest.set(event.id, latest);
  }
  return { cells, newest };
}

const haveNoRivals = (entries: Attempt[]): boolean =>
  entries.length < 2 || new Set(entries.map(({ repeat }) => repeat)).size === entries.length;

/** All that has arrived for one task, without duplicates. The events of later rivals are added to `conflicts`. */
export function mergeEntries(stored: Attempt[], arrived: Attempt[], conflicts: Set<string>): Attempt[] {
  if (stored.length === 0 && haveNoRivals(arrived)) return arrived;
  const [entries, byRepeat] = [[...stored], groupBy(stored, ({ repeat }) => repeat)];
  for (const attempt of arrived) {
    const rivals = byRepeat.get(attempt.repeat);
    if (rivals?.some((rival) => isSameTrial(rival, attempt))) continue;
    if (rivals) conflicts.add(attempt.eventId);
    byRepeat.set(attempt.repeat, [attempt, ...(rivals ?? [])]);
    entries.push(attempt);
  }
  return entries;
}

/** What the corrections in force do to an evaluation's events. */
export interface Amendments {
  withdrawn: Set<string | null>;
  replacements: Set<string | null>;
}

export function amendmentsOf(corrections: Correction[]): Amendments {
  const inForce = correctionsInForce(corrections);
  return {
    withdrawn: new Set(inForce.map(({ target }) => target)),
    replacements: new Set(inForce.map(({ replacement }) => replacement)),
  };
}

/** A conflict counts only where it has been named to take the place of a trial that no longer does. */
export function taskOf(name: string, entries: Attempt[], { withdrawn, replacements }: Amendments): Task {
  const standing = (first: Attempt, others: Attempt[]): Attempt | undefined =>
    withdrawn.has(first.eventId)
      ? others.find(({ eventId }) => replacements.has(eventId) && !withdrawn.has(eventId))
      : first;
  const trials =
    withdrawn.size === 0 && haveNoRivals(entries)
      ? [...entries]
      : [...groupBy(entries, ({ repeat }) => repeat).values()].flatMap(
          ([first, ...others]) => standing(first, others) ?? [],
        );
  return { name, trials: trials.sort((a, b) => compareNaturally(a.repeat, b.repeat)) };
}
