import { setTimeout as sleep } from 'node:timers/promises';
import type { CellState, Gate, Reason, Report, SubstrateValue, SubstrateVerdict } from '#lib/campaigns';
import { countOf } from '#lib/events';
import type { ApiClient } from '../api-client.js';
import { progress } from '../output.js';
import { unknownId } from '../unknown-id.js';
import { uncountedCampaigns, type Uncounted } from './uncounted.js';

const POLL_MS = 250;

export interface GateCampaign {
  id: string;
  completedAt: string | null;
  reports: Pick<Report, 'scenario' | 'status' | 'reasons'>[];
}

interface Answer {
  gate: Gate;
  matrix: { framework: string; transport: string; result: CellState; campaign: GateCampaign | null }[];
  substrateVerdict: Pick<SubstrateVerdict, 'value' | 'missingScenarios' | 'sweep' | 'profileDigest'> & {
    reasons: Reason[];
    caveats: { code: string; message: string }[];
    campaign: GateCampaign | null;
  };
}

export interface Decision extends Gate, Omit<Answer, 'gate'> {
  release: string;
  /** Events that were durable and not yet recorded when the verdict was read. */
  lag: number;
  uncounted: Uncounted[];
}

const CAMPAIGN = 'campaign { id completedAt reports { scenario status reasons } }';

const QUERY = `query ($id: ID!, $allow: [SubstrateValue!]) {
  release(id: $id) {
    gate(allow: $allow) { open explanation }
    matrix { framework transport result ${CAMPAIGN} }
    substrateVerdict {
      value missingScenarios profileDigest
      sweep { passed target }
      reasons { code message eventIds }
      caveats { code message }
      ${CAMPAIGN}
    }
  }
}`;

async function lagAfterWaiting(api: ApiClient, seconds: number): Promise<number> {
  const deadline = Date.now() + seconds * 1000;
  for (;;) {
    const { ledger } = await api.ask<{ ledger: { lag: { events: number } } }>('{ ledger { lag { events } } }');
    if (ledger.lag.events === 0 || Date.now() >= deadline) return ledger.lag.events;
    progress(`Waiting for ${countOf(ledger.lag.events, 'event')} to be recorded`);
    await sleep(POLL_MS);
  }
}

export interface Conditions {
  allow?: SubstrateValue[];
  /** Seconds. */
  wait: number;
  /** A campaign that must be among those that decide. */
  campaign?: string;
}

function requiring(campaign: string | undefined, { gate, matrix }: Answer): Gate {
  if (campaign === undefined || matrix.some((cell) => cell.campaign?.id === campaign)) return gate;
  const explanation = `${campaign} is not the latest finished campaign of any cell. Without it: ${gate.explanation}`;
  return { open: false, explanation };
}

/** The lag is read first, so the verdict covers everything that was acknowledged before the command began. */
export async function decide(
  api: ApiClient,
  id: string,
  { allow = [], wait, campaign }: Conditions,
): Promise<Decision> {
  const lag = await lagAfterWaiting(api, wait);
  const { release } = await api.ask<{ release: Answer | null }>(QUERY, { id, allow });
  if (!release) throw await unknownId(api, 'release', id);
  const { matrix, substrateVerdict } = release;
  const gate = requiring(campaign, release);
  const behind: Gate = {
    open: false,
    explanation: `The ledger is ${countOf(lag, 'event')} behind, which could change the verdict. Check the projectors, or raise --wait. So far: ${gate.explanation}`,
  };

  // With no profile, the matrix is not the user's own.
  const uncounted = substrateVerdict.reasons.some(({ code }) => code === 'NO_PROFILE')
    ? []
    : await uncountedCampaigns(api, id, matrix, substrateVerdict.campaign?.completedAt ?? null);
  return { release: id, ...(lag > 0 ? behind : gate), lag, matrix, substrateVerdict, uncounted };
}
