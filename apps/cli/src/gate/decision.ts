import { setTimeout as sleep } from 'node:timers/promises';
import { unknownId, type ApiClient } from '#lib/client';
import { DOUBT_CODES, SUBSTRATE_VALUES, type GateConditions } from '#lib/domain/campaigns';
import { countOf, ProbativeError } from '#lib/domain/events';
import { GATE_QUERY, LAG_QUERY, type GateDecision } from '#lib/domain/graphql';
import { progress } from '../output.js';

const POLL_MS = 250;

async function lagAfterWaiting(api: ApiClient, seconds: number): Promise<number> {
  const deadline = Date.now() + seconds * 1000;
  for (;;) {
    const events = (await api.query(LAG_QUERY)).ledger.lag?.events;
    if (events === undefined) throw new ProbativeError('UNAVAILABLE', 'The lag behind Kafka cannot be read.');
    if (events === 0 || Date.now() >= deadline) return events;
    progress(`Waiting for ${countOf(events, 'event')} to be recorded`);
    await sleep(POLL_MS);
  }
}

export interface Conditions extends Pick<GateConditions, 'allow' | 'campaign'> {
  /** Seconds. */
  wait: number;
}

export async function askGate(
  api: ApiClient,
  id: string,
  { allow = [], wait, campaign }: Conditions,
): Promise<GateDecision> {
  const lag = await lagAfterWaiting(api, wait);
  const { release } = await api.query(GATE_QUERY, {
    id,
    campaign,
    allow: SUBSTRATE_VALUES.filter((value) => allow.includes(value)),
    allowDoubts: DOUBT_CODES.filter((code) => allow.includes(code)),
  });
  if (!release) throw await unknownId(api, 'release', id);
  const { gate, checks, matrix, substrateVerdict } = release;
  const uncounted = substrateVerdict.doubts
    .filter(({ code }) => code === 'NEWER_EVIDENCE')
    .map(({ campaignId, message }) => ({ campaign: campaignId, message }));
  return { release: release.id, ...gate, lag, checks, matrix, substrateVerdict, uncounted };
}
