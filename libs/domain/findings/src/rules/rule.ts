import { uniq } from 'es-toolkit';
import type { CampaignView } from '#lib/domain/campaigns';
import type { LedgerEvent } from '#lib/domain/events';
import type { SessionStep, Severity } from '#lib/domain/policy';
import type { FindingSeverity } from '../severity.js';
import type { Subject } from '../subject.js';

export interface Rule {
  severity: FindingSeverity;
  /** What it means, and what to do about it. */
  meaning: string;
  /** The title, without the subject's release and cell. */
  says: (subject: Subject) => string;
}

export interface Evidence {
  message: string;
  eventIds: string[];
}

/** What one campaign shows about its cell, or one scenario there. What it did not test gets no observation. */
export interface Observation {
  scenario?: string;
  /** Null when it is clean. */
  problem: Evidence | null;
  coverage?: Coverage;
}

/** For a rule whose subject is a whole cell: the scenarios that show the problem, and those tested and free of it. */
export interface Coverage {
  affected: string[];
  clean: string[];
}

export interface CampaignRule extends Rule {
  observe: (campaign: CampaignView) => Observation[];
}

/** Where and when an event came into the ledger. All of a session's events are in one shard. */
export type Arrival = Pick<LedgerEvent, 'shard' | 'position' | 'receivedAt'>;

export const arrivalOf = ({ shard, position, receivedAt }: Arrival): Arrival => ({ shard, position, receivedAt });

export interface SessionSighting extends Evidence {
  subject: Subject;
  at: string;
  receivedAt: string;
  /** The turn that the message is about, if it goes on from "Turn 3 of 9 turns". */
  turn?: number;
  /** Set for a violation. `first` is the event that made it one. A review gives no severity. */
  violation?: { first: Arrival; severities: Severity[] };
}

export interface SessionRule extends Rule {
  /** It is shown each event once, so it must judge a step's events and turns by themselves. */
  sight: (step: SessionStep) => SessionSighting[];
  /** Set if it judges the session as it now is instead, so that a later step can take its sighting back. */
  seesWhole?: true;
}

export const shown = (problem: Evidence | null | undefined, tested = true, coverage?: Coverage): Observation[] =>
  problem || tested ? [{ problem: problem ?? null, coverage }] : [];

export function coverageOf(affected: { scenario: string }[], tested: { scenario: string }[]): Coverage {
  const names = (items: { scenario: string }[]): string[] => uniq(items.map(({ scenario }) => scenario));
  const bad = names(affected);
  return { affected: bad, clean: names(tested).filter((scenario) => !bad.includes(scenario)) };
}
