import { uniqBy } from 'es-toolkit';
import { cellName, distinctReasons, failsCampaign, type Place } from '#lib/domain/campaigns';
import type { CampaignReports, GateDecision } from '#lib/domain/graphql';
import { describeTrialCaveat } from '../trials/wording.js';
import { describeCheckResult } from './checks.js';

/** What failed in a campaign, in its harness's words. */
export function failuresOf({ reports }: CampaignReports): string[] {
  return reports
    .filter(({ status }) => failsCampaign(status))
    .map(
      ({ scenario, status, reasons }) =>
        `${scenario} is ${status}${reasons.length > 0 ? `: ${distinctReasons(reasons).join('; ')}` : '.'}`,
    );
}

export interface GateNote {
  message: string;
  eventIds?: string[];
}

type GateAnswer = Pick<GateDecision, 'blockers' | 'nextSteps' | 'checks' | 'matrix' | 'substrateVerdict'>;

/** All that there is to say of a gate, for the terminal and the page alike. */
export function gateNotes({ blockers, nextSteps, checks, matrix, substrateVerdict }: GateAnswer): {
  blocking: GateNote[];
  notBlocking: GateNote[];
  failing: { cell: Place; campaign: CampaignReports }[];
  steps: GateNote[];
} {
  const reasons = checks.length > 0 && matrix.length === 0 ? [] : substrateVerdict.reasons;
  const doubts = uniqBy(
    [...substrateVerdict.doubts, ...checks.flatMap((check) => check.doubts)],
    ({ message }) => message,
  );
  const blocking = new Set(blockers.map(({ message }) => message));
  const others = <Note extends GateNote>(notes: Note[]): Note[] =>
    notes.filter(({ message }) => !blocking.has(message));
  const led = (lead: string, notes: (GateNote & { code: string })[]): GateNote[] =>
    notes.map(({ code, message, eventIds }) => ({ message: `${lead}${code}: ${message}`, eventIds }));
  const ofTrials = checks
    .flatMap((check) => check.caveats)
    .map((caveat) => ({ message: `Caveat ${describeTrialCaveat(caveat)}`, eventIds: caveat.eventIds }));
  return {
    blocking: led('', blockers),
    notBlocking: [
      ...others(reasons),
      ...led('Allowed doubt ', others(doubts)),
      ...led('Caveat ', substrateVerdict.caveats),
      ...uniqBy(ofTrials, ({ message }) => message),
    ],
    failing: matrix.flatMap(({ campaign, ...cell }) =>
      campaign && failuresOf(campaign).length > 0 ? [{ cell, campaign }] : [],
    ),
    steps: nextSteps.map((message) => ({ message })),
  };
}

const section = (title: string, items: (string | GateNote)[]): string[] =>
  items.length === 0 ? [] : [title, ...items.map((item) => `  * ${typeof item === 'string' ? item : item.message}`)];

export function describeDecision(decision: GateDecision): string[] {
  const { release, open, explanation, checks, substrateVerdict } = decision;
  const { blocking, notBlocking, failing, steps } = gateNotes(decision);
  const basis = substrateVerdict.campaign ? ` The verdict comes from ${substrateVerdict.campaign.id}.` : '';
  return [
    `${release} ${open ? 'passes' : 'does not pass'} the gate. ${explanation}${basis}`,
    ...section('Blocked by:', blocking),
    ...section('Checks that pass:', checks.filter(({ value }) => value === 'PASS').map(describeCheckResult)),
    ...section('Not blocking:', notBlocking),
    ...failing.flatMap(({ cell, campaign }) =>
      section(`Failing on ${cellName(cell)}, in ${campaign.id}:`, failuresOf(campaign)),
    ),
    ...section('What to do:', steps),
  ];
}
