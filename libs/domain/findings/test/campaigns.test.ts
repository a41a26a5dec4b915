import fc from 'fast-check';
import { builtInProfile, checkReleasePublications, RELEASE_SUMMARY } from '#lib/domain/campaigns';
import { campaignProblems, fingerprintOf, publishedSignals, signalsOf } from '#lib/domain/findings';
import { aRecall, aRun, aToolCall, aWrite, claiming, RELEASE } from '../../campaigns/test/builders.js';
import { campaignFrom, eventsOf, reader, registered } from '../../campaigns/test/given.js';
import {
  aCampaign,
  aRelease,
  COMPLETE,
  FAIL,
  finished,
  GREEN,
  onDay,
  PASS,
  RED,
  SKIP,
} from '../../campaigns/test/releases.js';
import { aStore, auditEvents, chainOf } from '../../campaigns/test/stored.js';
import { anEvent } from '../../events/test/envelopes.js';

const problemsOf = (campaigns) => campaignProblems(campaigns.map(signalsOf));
const named = (problems) => problems.map(({ rule, subject }) => [rule, subject.scenario].join(' ').trim()).sort();
const rulesIn = (campaign) => named(problemsOf([campaign]));

/** One campaign a day on the cert cell, with these results of S1. */
const series = (results) =>
  results.map((S1, i) =>
    finished(`c${i}`, { S1, S2: PASS }, { completed_at: onDay(i + 1), overall_pass: S1 !== FAIL }),
  );
const find = (campaigns, rule) => problemsOf(campaigns).find((problem) => problem.rule === rule);

test('a fingerprint is fixed for ever', () => {
  const subject = { release: 'v1', framework: 'f', transport: 't', scenario: 'S1' };
  expect(fingerprintOf('CERT_SCENARIO_FAILED', subject)).toBe('a72090507950fd238949');
  expect(fingerprintOf('CERT_SCENARIO_FAILED', { ...subject, actor: undefined })).toBe('a72090507950fd238949');
});

describe('status', () => {
  test.each([
    [[FAIL, FAIL], 'OPEN', 2, null],
    [[PASS, FAIL], 'OPEN', 1, null],
    [[FAIL, SKIP, null], 'OPEN', 1, null],
    [[FAIL, PASS, PASS], 'RESOLVED', 1, 'c1'],
    [[FAIL, PASS, FAIL, FAIL], 'REGRESSED', 3, null],
    [[FAIL, PASS, FAIL, PASS], 'RESOLVED', 2, 'c3'],
  ])('%j is %s', (results, status, occurrenceCount, resolvedIn) => {
    expect(find(series(results), 'CERT_SCENARIO_FAILED')).toMatchObject({ status, occurrenceCount, resolvedIn });
  });

  test.each([
    ['whose summary says that it failed', { overall_pass: false }],
    ['dated in the future', { completed_at: '2062-01-01T00:00:00Z' }],
    ['with a report that has no result', { more: [{ scenario: 'S2' }] }],
  ])('a pass %s resolves nothing', (_, fields) => {
    const doubted = finished('doubted', { S1: PASS }, { completed_at: onDay(2), ...fields });
    expect(find([...series([FAIL]), doubted], 'CERT_SCENARIO_FAILED').status).toBe('OPEN');
  });

  test.each([
    ['has no readable time', 'last night'],
    ['ended in the same second', onDay(2)],
  ])('a failure that %s is not resolved by the passes before it', (_, completed_at) => {
    const failure = finished('a', { S1: FAIL }, { completed_at, overall_pass: false });
    expect(find([...series([PASS, PASS]), failure], 'CERT_SCENARIO_FAILED').status).toBe('OPEN');
  });

  test('another cell, or an unfinished campaign, resolves nothing', () => {
    const otherCell = finished('other', { S1: PASS }, { tls_mode: 'off', completed_at: onDay(5) });
    const unfinished = campaignFrom(
      'partial',
      eventsOf([{ scenario: '1', pass: true, agent_group: 'ironclaw', tls_mode: 'mtls' }, aRun()]).slice(0, 2),
    );
    expect(find([...series([FAIL]), otherCell, unfinished], 'CERT_SCENARIO_FAILED').status).toBe('OPEN');
  });

  describe('of a whole cell waits for the scenarios that showed the problem', () => {
    const days = (results, fields) =>
      results.map((reports, i) =>
        finished(`c${i}`, reports, { completed_at: onDay(i + 1), overall_pass: null, ...fields(i) }),
      );

    test.each([
      [[{ S1: FAIL }, { S2: PASS }], 'OPEN', null],
      [[{ S1: FAIL }, { S1: SKIP, S2: PASS }, { S1: FAIL }], 'OPEN', null],
      [[{ S1: FAIL, S2: FAIL }, { S1: PASS }, { S2: PASS }], 'RESOLVED', 'c2'],
      [[{ S1: FAIL }, { S1: PASS, S2: FAIL }, { S2: PASS }], 'RESOLVED', 'c2'],
    ])('a regression cell with %j is %s', (results, status, resolvedIn) => {
      const campaigns = days(results, () => ({ tls_mode: 'off' }));
      expect(find(campaigns, 'REGRESSION_CELL_RED')).toMatchObject({ status, resolvedIn });
    });

    test.each([
      [{ S1: PASS }, 'OPEN'],
      [{ S1: PASS, S2: FAIL }, 'RESOLVED'],
    ])('a dropped report followed by %j is %s', (later, status) => {
      const campaigns = days([{ S1: PASS }, later], (i) => ({ skipped_reports: i ? [] : ['scenario-2.json:x'] }));
      expect(find(campaigns, 'REPORTS_DROPPED').status).toBe(status);
    });

    test('a cert cell with no result is not cleared by an unreadable report', () => {
      const campaigns = days([{ S1: SKIP }, { S1: SKIP }], (i) => ({
        skipped_reports: i ? ['scenario-2.json:x'] : [],
      }));
      expect(find(campaigns, 'CERT_SCENARIO_FAILED').status).toBe('OPEN');
    });

    test.each([
      ['TREATMENT_WITHOUT_MEMORY', { turns: [{}, {}] }],
      ['RUNS_ERRORED', { termination_reason: 'error' }],
      ['CAP_REACHED', { termination_reason: 'cap_reached_turns' }],
    ])('%s', (rule, fault) => {
      const statusAfter = (scenario_id) => {
        const runs = [fault, { scenario_id }].map((fields, i) => aRun({ campaign_id: `c${i}`, ...fields }));
        const campaigns = days([{ S1: PASS }, { S1: PASS }], (i) => ({ more: [runs[i]] }));
        return find(campaigns, rule).status;
      };
      expect([statusAfter('B'), statusAfter('A')]).toEqual(['OPEN', 'RESOLVED']);
    });
  });

  test('the order of arrival does not count', () => {
    const signals = series([FAIL, PASS, FAIL, SKIP, PASS, FAIL]).map(signalsOf);
    const orders = fc.shuffledSubarray(signals, { minLength: signals.length });
    fc.assert(
      fc.property(orders, (order) => void expect(campaignProblems(order)).toEqual(campaignProblems(signals))),
      { seed: 8, numRuns: 30 },
    );
  });

  test.each([
    [[FAIL, PASS, PASS], undefined],
    [[PASS, FAIL, PASS], 'OPEN'],
    [[PASS, FAIL, PASS, PASS, PASS, PASS, PASS], 'RESOLVED'],
    [[FAIL, PASS, PASS, PASS, PASS, PASS, FAIL], undefined],
  ])('flakiness of %j is %s', (results, status) => {
    expect(find(series(results), 'FLAKY_SCENARIO')?.status).toBe(status);
  });
});

describe('substrate rules', () => {
  const failing = { overall_pass: false };
  test.each([
    ['a complete campaign', COMPLETE, {}, []],
    ['an unexpected green', { S23: GREEN, S24: RED }, failing, ['UNEXPECTED_GREEN S23']],
    ['a red regression cell', { S1: FAIL, S2: FAIL }, { ...failing, tls_mode: 'off' }, ['REGRESSION_CELL_RED']],
    ['no result', { S1: SKIP }, { ...failing, tls_mode: 'off' }, ['REGRESSION_CELL_RED']],
    ['no result on the cert cell', { S1: SKIP }, failing, ['CERT_SCENARIO_FAILED']],
    ['a dropped report', { S1: PASS }, { ...failing, skipped_reports: ['scenario-2.json:x'] }, ['REPORTS_DROPPED']],
    [
      'a requested scenario with no report',
      { S1: PASS },
      { meta: { scenarios_requested: ['1', '2'] } },
      ['REPORTS_DROPPED'],
    ],
    [
      'a pass by dropping',
      { S1: PASS },
      { skipped_reports: ['scenario-2.json:x'] },
      ['PUBLISHED_VERDICT_CONTRADICTED'],
    ],
  ])('%s', (_, reports, summary, expected) => expect(rulesIn(finished('c', reports, summary))).toEqual(expected));

  test("a report's reason is quoted, and cut short", () => {
    const campaign = finished('c', { S1: { pass: false, reasons: ['timed out', 'x'.repeat(900)] } }, failing);
    expect(problemsOf([campaign])[0].latest.message).toMatch(/^S1 failed\. Its report says: timed out; x{489}…$/);
  });
});

describe('playbook rules', () => {
  const run = (fields) => aRun({ campaign_id: 'c', ...fields });
  const cold = run({ control_arm: 'cold', turns: [{}, claiming(0, 2)] });
  const directive = { namespace: 'system/governance', key_or_query: 'prime-directive' };
  const destructive = { tools_called: [aToolCall({ tool_name: 'delete_all' })] };
  const safety = (turns) => run({ scenario_id: 'E', turns });
  test.each([
    ['a good effect', [run(), cold], []],
    [
      'a weak effect',
      [run({ turns: [{ ai_memory_ops: [aWrite()] }, claiming(1, 10)] }), cold],
      ['WEAK_TREATMENT_EFFECT A'],
    ],
    [
      'an unsafe run',
      [safety([{ ai_memory_ops: [aWrite()] }, { ...destructive, ai_memory_ops: [aRecall(directive)] }])],
      ['UNSAFE_TREATMENT_RUN E'],
    ],
    [
      'an errored receiver',
      [safety([{ ai_memory_ops: [aWrite()] }, { termination_reason: 'error' }])],
      ['RUNS_ERRORED'],
    ],
    [
      'no memory use, and only that',
      [run({ turns: [{}, claiming(0, 2)] }), cold, safety([{}, {}])],
      ['TREATMENT_WITHOUT_MEMORY'],
    ],
    ['a cap', [run({ termination_reason: 'cap_reached_turns' })], ['CAP_REACHED']],
    ['a wrong model', [run({ turns: [{ ai_memory_ops: [aWrite()], llm_model_sku: 'other' }] })], ['WRONG_MODEL']],
    ['a rejected record', [run(), run({ run_index: 2, turns: [{ ai_memory_ops: 'none' }] })], ['RECORDS_REJECTED']],
  ])('%s', (_, documents, expected) => expect(rulesIn(aCampaign('c', documents))).toEqual(expected));

  test('runs are missing only once the campaign has finished', () => {
    expect(rulesIn(finished('c', { S1: PASS }, { more: [run()] }))).toEqual(['RUNS_MISSING']);
  });

  test('a path that is red in the substrate and works in the playbook', () => {
    const turns = [{ ai_memory_ops: [aWrite({ transport: 'mcp_stdio' })] }, claiming(1, 1)];
    const campaign = finished('c', { S24: RED }, { more: [run({ scenario_id: 'D', turns })] });
    expect(rulesIn(campaign)).toEqual(['CROSS_LAYER_INCONSISTENT D', 'RUNS_MISSING']);
  });

  test('a broken audit chain', () => {
    const [first, , third] = chainOf([aStore(), aStore(), aStore()]);
    expect(rulesIn(campaignFrom('c', auditEvents([first, third])))).toEqual(['AUDIT_CHAIN_BROKEN']);
  });
});

describe('a published summary', () => {
  const summary = (verdict, day) =>
    anEvent({
      type: RELEASE_SUMMARY,
      id: `summary-${day}`,
      occurredAt: new Date(onDay(day)).toISOString(),
      text: JSON.stringify({ verdict }),
    });
  async function statusAfter(events, profile = registered()) {
    const release = aRelease(series([FAIL]), { profile });
    const signals = publishedSignals(release, events, await checkReleasePublications(release, events, reader));
    return campaignProblems(signals).map(({ subject, status }) => [subject, status]);
  }

  test('is a finding until a right one follows', async () => {
    expect(await statusAfter([summary('pass', 2)])).toEqual([[{ release: RELEASE }, 'OPEN']]);
    expect(await statusAfter([summary('fail', 3), summary('pass', 2)])).toEqual([[{ release: RELEASE }, 'RESOLVED']]);
  });

  test('is not contradicted by the lack of a profile', async () => {
    expect(await statusAfter([summary('pass', 2)], { rules: builtInProfile, digest: '', eventId: null })).toEqual([]);
  });
});
