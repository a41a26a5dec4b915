// Bad news never opens a gate, and neither does losing part of it.
import fc from 'fast-check';
import { decidingCampaigns, doubtedCampaigns, gateOf, ReleaseView } from '#lib/domain/campaigns';
import { campaignProblems, signalsOf } from '#lib/domain/findings';
import { inFolder, login, releaseAfter, SHOP, shopProfile, summaryFile } from './imported.js';
import { runsOf } from '../../../../test/support/runs.js';

const RUNS = { seed: 15, numRuns: runsOf(400) };

const FAULTS = {
  none: {},
  failed: { report: { pass: false } },
  declared: { overall_pass: false },
  subCase: { report: { sub_cases: [{ pass: true }, { pass: false }] } },
};
const faults = fc.constantFrom('failed', 'declared', 'subCase');

/** A campaign's files: its summary alone, or with its report and its meta file beside it. */
function filesOf({ id, day, transport, fault, whole }) {
  const { report, ...fields } = FAULTS[fault];
  const summary = summaryFile(id, day, { ...fields, report: { ...report, tls_mode: transport } });
  const meta = inFolder(id, 'campaign.meta.json', { ai_memory_git_ref: SHOP, agent_group: 'clerk' });
  return whole ? [meta, inFolder(id, 'scenario-login.json', summary.content.scenarios[0]), summary] : [summary];
}

const campaigns = (fields) =>
  fc.record({
    day: fc.integer({ min: 1, max: 4 }),
    transport: fc.constantFrom('grpc', 'grpc', 'rest'),
    fault: fc.oneof({ weight: 2, arbitrary: fc.constant('none') }, { weight: 1, arbitrary: faults }),
    whole: fc.boolean(),
    ...fields,
  });

const histories = fc
  .array(campaigns(), { minLength: 1, maxLength: 4 })
  .map((some) => some.flatMap((campaign, i) => filesOf({ ...campaign, id: `run-${i + 8}` })));

function placesIn(value, path = []) {
  const inner = typeof value === 'object' && value !== null ? Object.entries(value) : [];
  return inner.flatMap(([key, member]) => [[...path, key], ...placesIn(member, [...path, key])]);
}

// None is another valid release, cell, time or result.
const GARBAGE = [undefined, null, '', ' ', '<REDACTED>', '${UNSET}', '\u0000', 0, 1.5, [], {}, [{}], { a: 1 }];

/** Each takes a document and two numbers that choose the place and the harm, and gives the damaged bytes. */
const DAMAGES = {
  value(content, at, how) {
    const copy = structuredClone(content);
    const places = placesIn(copy).filter((path) => !hidesAllOf(path, GARBAGE[how % GARBAGE.length], content));
    const path = places[at % places.length];
    path.slice(0, -1).reduce((value, key) => value[key], copy)[path.at(-1)] = GARBAGE[how % GARBAGE.length];
    return JSON.stringify(copy);
  },
  cut(content, at, how) {
    const text = JSON.stringify(content, null, how % 3);
    return text.slice(0, at % text.length);
  },
  byte(content, at, how) {
    const bytes = Buffer.from(JSON.stringify(content, null, how % 3));
    bytes[at % bytes.length] = [0x01, 0xff, 0x7f, 0x2a][how % 4];
    return bytes;
  },
};

/** Without the one field that tells of a failure, a file is a valid pass. */
function hidesAllOf(path, value, content) {
  const isAbsent = value === undefined || value === null;
  if (path.at(-1) === 'sub_cases') return isAbsent || value.length === 0;
  return path.at(-1) === 'overall_pass' && isAbsent && content.scenarios[0].pass;
}

const damages = fc.record({
  kind: fc.constantFrom(...Object.keys(DAMAGES)),
  file: fc.nat(),
  at: fc.nat(999),
  how: fc.nat(155),
});

function damaged(files, { kind, file, at, how }) {
  return files.map((each, i) =>
    i === file % files.length ? { ...each, content: DAMAGES[kind](each.content, at, how) } : each,
  );
}

/** A harmed name of that one field hides the failure just as its absence does. */
const stillTells = (files, fault) =>
  fault === 'failed' ||
  files.some(({ content }) => {
    const text = typeof content === 'object' && !Buffer.isBuffer(content) ? JSON.stringify(content) : String(content);
    return text.includes(fault === 'declared' ? '"overall_pass"' : '"sub_cases"') || !text.endsWith('}');
  });

const isOpen = async (files) => gateOf(await releaseAfter([shopProfile(), ...files])).open;

test('adding a failing, damaged or unreadable record never opens a gate', async () => {
  const ids = fc.constantFrom('run-8', 'run-9', 'run-20');
  const badFiles = fc.oneof(
    campaigns({ id: ids, fault: faults }).map((campaign) => filesOf(campaign).slice(-1)),
    fc
      .tuple(campaigns({ id: ids, fault: fc.constant('failed'), whole: fc.constant(false) }), damages)
      .map(([campaign, damage]) => damaged(filesOf(campaign), damage)),
    fc
      .tuple(ids, fc.constantFrom('grpc', 'rest', 'quic', null), fc.constantFrom(false, null, 'no'))
      .map(([id, tls_mode, pass]) => [inFolder(id, 'scenario-add.json', login({ scenario: 'add', tls_mode, pass }))]),
    fc
      .tuple(
        ids,
        fc.constantFrom('scenario-add.json', 'a2a-summary.json', 'campaign.meta.json'),
        fc.constantFrom('', '{', 'Killed'),
      )
      .map(([id, name, text]) => [inFolder(id, name, text)]),
  );
  const property = fc.asyncProperty(histories, badFiles, async (history, added) => {
    fc.pre(!(await isOpen(history)));
    expect(await isOpen([...history, ...added])).toBe(false);
  });
  await fc.assert(property, RUNS);
});

test('damaging the newest failing campaign in one place never opens a gate', async () => {
  const newest = campaigns({ id: fc.constantFrom('run-1', 'run-20'), day: fc.constant(5), fault: faults });
  const property = fc.asyncProperty(
    histories,
    newest,
    damages,
    fc.boolean(),
    async (history, campaign, damage, first) => {
      const files = damaged(filesOf(campaign), damage);
      fc.pre(stillTells(files, campaign.fault));
      // With no readable time a campaign dates from its receipt, which comes after it ran.
      expect(await isOpen(first ? [...files, ...history] : [...history, ...files])).toBe(false);
    },
  );
  await fc.assert(property, { ...RUNS, numRuns: runsOf(1200) });
});

test('nor does it let the pass before it resolve a finding', async () => {
  const before = [
    { fault: 'failed', day: 1, id: 'run-1' },
    { fault: 'none', day: 2, id: 'run-2' },
  ];
  const property = fc.asyncProperty(damages, fc.boolean(), async (damage, whole) => {
    const files = [...before, { fault: 'failed', day: 3, id: 'run-3' }].map((each) =>
      filesOf({ ...each, transport: 'grpc', whole }),
    );
    const release = await releaseAfter([shopProfile(), ...files[0], ...files[1], ...damaged(files[2], damage)]);
    const problems = campaignProblems(release.campaigns.map(signalsOf), doubtedCampaigns(release));
    const failed = problems.find(
      ({ rule, subject }) => rule === 'CERT_SCENARIO_FAILED' && subject.scenario === 'login',
    );
    // A campaign that is placed and shows no result for the scenario says nothing new about it.
    fc.pre(release.substrateVerdict.campaign.id !== 'run-3' || failed.occurrenceCount > 1);
    expect(failed.status).not.toBe('RESOLVED');
  });
  await fc.assert(property, { ...RUNS, numRuns: runsOf(200) });
});

test('the campaigns that are picked by their heads give the doubts of all', async () => {
  const property = fc.asyncProperty(histories, damages, damages, async (history, ...harms) => {
    const [earlier, later] = [history.slice(0, 1), history.slice(1)];
    const release = await releaseAfter([shopProfile(), ...damaged(earlier, harms[0]), ...damaged(later, harms[1])]);
    const { id, profile, campaigns: every, asOf, strays } = release;
    const picked = decidingCampaigns(id, profile.rules, every);
    const some = new ReleaseView(
      id,
      profile,
      every.filter((view) => picked.includes(view.id)),
      asOf,
      strays,
    );
    expect(gateOf(some)).toEqual(gateOf(release));
  });
  await fc.assert(property, { ...RUNS, numRuns: runsOf(200) });
});
