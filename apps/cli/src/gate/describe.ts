import { failsCampaign, type ReasonCode } from '#lib/campaigns';
import type { Decision, GateCampaign } from './decision.js';

const RUN_AGAIN = 'then import a campaign with a new campaign_id';

const NEXT_STEPS: Partial<Record<ReasonCode, string>> = {
  NO_PROFILE: 'Register a profile whose release is this one: probative profiles register FILE',
  NO_CERT_CAMPAIGN: 'Import a campaign of that agent_group and tls_mode, with its a2a-summary.json.',
  UNEXPECTED_GREEN: "If the defect is fixed, move its scenario from the profile's expectedRed to required.",
  SCENARIO_FAILED: `Fix what failed, ${RUN_AGAIN}.`,
  REPORT_UNREADABLE: `Fix the report that the harness writes, ${RUN_AGAIN}.`,
  NO_RESULTS: 'Import the reports, and see that each has a "pass".',
  SCENARIOS_MISSING: 'See that each has a report with a "pass", under that name or one of the profile\'s aliases.',
  SWEEP_SHORT: "See that the sweep's reports list all of their sub_cases.",
  REGRESSION_RED: `Fix what failed in each red cell, ${RUN_AGAIN}. To ship without that, pass --allow PARTIAL.`,
};

/** What failed in a campaign, in its harness's words. */
export function failuresOf({ reports }: GateCampaign): string[] {
  return reports
    .filter(({ status }) => failsCampaign(status))
    .map(
      ({ scenario, status, reasons }) =>
        `${scenario} is ${status}${reasons.length > 0 ? `: ${reasons.join('; ')}` : '.'}`,
    );
}

export function describeUncounted({ uncounted }: Decision): string[] {
  return uncounted.map(({ campaign, message }) => `Campaign ${campaign} does not count. ${message}`);
}

function nextSteps({ open, lag, substrateVerdict: { reasons } }: Decision): string[] {
  return open || lag > 0 ? [] : reasons.flatMap(({ code }) => NEXT_STEPS[code] ?? []);
}

const section = (title: string, items: string[]): string[] =>
  items.length === 0 ? [] : [title, ...items.map((item) => `  * ${item}`)];

export function describeDecision(decision: Decision): string[] {
  const { release, open, explanation, matrix, substrateVerdict } = decision;
  const { reasons, caveats, campaign: source } = substrateVerdict;
  const basis = source ? ` It comes from ${source.id}.` : '';
  return [
    ...section(`${release} ${open ? 'passes' : 'does not pass'} the gate. ${explanation}${basis}`, [
      ...reasons.map(({ message }) => message),
      ...caveats.map(({ code, message }) => `Caveat ${code}: ${message}`),
    ]),
    ...matrix.flatMap(({ framework, transport, campaign }) =>
      campaign ? section(`Failing on ${framework}/${transport}, in ${campaign.id}:`, failuresOf(campaign)) : [],
    ),
    ...section('Warning: there is evidence that the verdict leaves out.', describeUncounted(decision)),
    ...section('What to do:', nextSteps(decision)),
  ];
}
