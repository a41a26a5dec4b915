import { PGlite } from '@electric-sql/pglite';
import { createPgConfig } from '@electric-sql/pglite/node-postgres';
import fc from 'fast-check';
import { campaignAnswer, cellAnswers, linkCampaigns, releaseAnswer } from '#lib/domain/answers';
import * as domain from '#lib/domain/campaigns';
import { correctionDraft, groupBy, sha256Hex, standingEvents } from '#lib/domain/events';
import { campaignProblems, publishedSignals, signalsOf } from '#lib/domain/findings';
import { citedEvents, Follower, projections, Projector } from '#lib/read/projections';
import { CampaignStore, FindingStore, ReleaseStore, RunStore, TrialStore } from '#lib/read/queries';
import { admit } from '#lib/write/intake';
import { connect, ensureShards, Ledger, migrate, record } from '#lib/write/ledger';
import { correctionIn, story } from '../../../../test/support/campaign-stories.js';
import { aRun, aSummary, aTurn } from '../../../domain/campaigns/test/builders.js';
import { aStore, auditEvents, chainOf } from '../../../domain/campaigns/test/stored.js';

const SHARDS = 3;
const seen = { statements: 0, events: 0 };
let pglite, db, projector, ledger, campaigns, releases, runs, findings;

beforeAll(async () => {
  pglite = await PGlite.create();
  db = connect({ ...createPgConfig(pglite), max: 1 }).withPlugin({
    transformQuery: ({ node }) => node,
    async transformResult({ result }) {
      seen.statements += Number(!result.rows.some((row) => 'copies' in row));
      seen.events += result.rows.filter((row) => 'data' in row).length;
      return result;
    },
  });
  await migrate(db);
  await ensureShards(db, SHARDS);
  projector = new Projector(db, projections, {
    waitMs: Infinity,
    startFollower: () => new Follower(db, projections, console),
  });
  await projector.prepare();
  projector.follow();
  ledger = new Ledger(db);
  campaigns = new CampaignStore(db, ledger);
  releases = new ReleaseStore(db, ledger, campaigns, new TrialStore(db, ledger));
  runs = new RunStore(db, ledger);
  findings = new FindingStore(db, ledger);
});

afterAll(async () => {
  await projector.stop();
  await db.destroy();
  await pglite.close();
});

function draftsOf(value, campaign) {
  const text = JSON.stringify(value);
  const source = { campaign, file: 'runs.json', fileSha256: sha256Hex(text) };
  const reader = domain.campaignReaders.find((candidate) => candidate.recognises(value, source));
  return reader.read({ source, line: 1, path: [], text, data: Buffer.from(text), value });
}

const append = (drafts) => record({ db, shards: SHARDS }, admit(drafts, 'test'));
const correction = (stream, fields) => correctionDraft(stream, { reason: 'A test', author: null, ...fields }, 0);

async function store(...documents) {
  await append(documents.flatMap((value) => draftsOf(value)));
  await projector.caughtUp();
}

async function counted(work) {
  const before = { ...seen };
  await work();
  return { statements: seen.statements - before.statements, events: seen.events - before.events };
}

async function all(items) {
  const list = [];
  for await (const item of items) list.push(item);
  return list;
}

/** As JSON, with ids in place of references. */
async function resolved(value) {
  if (typeof value !== 'object' || value === null) return value;
  const entries = [];
  for (const [key, member] of Object.entries(value)) {
    // Only findings use the time of receipt, and theirs is compared.
    if (key === 'view' || key === 'lastReceivedAt' || member === undefined) continue;
    const ids = key === 'eventIds' && member && all(citedEvents(member, (some) => runs.withEvents(some)));
    entries.push([key, await (ids || resolved(member))]);
  }
  return Array.isArray(value) ? entries.map(([, member]) => member) : Object.fromEntries(entries);
}

const expectSame = async (stored, folded) => expect(await resolved(stored)).toEqual(await resolved(folded));

async function expectCampaign(found, view) {
  const [[outcome], [details], [cells]] = await Promise.all(
    ['outcomes', 'details', 'cells'].map((part) => campaigns[part]([found])),
  );
  await expectSame({ ...outcome, ...details, cells }, { ...campaignAnswer(view), cells: cellAnswers(view) });
  const own = (await all(runs.runs({}, found, null, 2))).flat();
  const figures = (run) => ({ ...run, eventIds: domain.cite(run, 'all'), writes: [], sources: [] });
  await expectSame(own.map(figures), view.runs.map(figures));
}

/** Folds whole streams, as the verifier does, and holds each stored answer against the result. */
async function expectRowsToMatchFold(prefix, asOf) {
  const events = [];
  for (const [shard, size] of (await ledger.cursor()).entries())
    events.push(...(await all(ledger.scan(shard, size))).flat());
  const streams = [...groupBy(events, ({ stream }) => stream)].sort(([a], [b]) => (a < b ? -1 : 1));
  const eventsOf = (release) => streams.find(([name]) => name === domain.releaseStream(release))?.[1] ?? [];
  const known = streams.flatMap(([name, own]) => (own.some(domain.namesRelease) ? [domain.releaseOfStream(name)] : []));
  const evidence = streams.flatMap(([name, own]) =>
    name.startsWith('campaign/') ? [new domain.CampaignEvidence(name.slice(9), own.map(domain.factOf))] : [],
  );
  const releaseOf = ({ head }) => head.release?.value ?? '';
  const under = (release) => (each) => new domain.CampaignView(each, domain.appliedProfile(release, eventsOf(release)));

  for (const each of evidence.filter(({ id }) => id.startsWith(prefix))) {
    const [found] = await campaigns.byId([each.id]);
    await expectCampaign(found, under(releaseOf(each))(each));
    const [stood, then] = [await campaigns.asOf(found, asOf), each.asOf(asOf)];
    expect(stood === null).toBe(then.eventCount === 0);
    if (stood) await expectCampaign(stood, under(releaseOf(each))(then));
  }

  const ids = [...new Set([...known, ...evidence.map(releaseOf)])].filter((id) => id.startsWith(prefix)).sort();
  const listed = (await releases.byId([...(await releases.dates()).keys()])).filter(({ id }) => id.startsWith(prefix));
  expect(listed.map(({ id }) => id)).toEqual(ids);
  for (const release of listed) {
    const { id } = release;
    const profile = domain.appliedProfile(id, eventsOf(id));
    const own = evidence.filter((each) => releaseOf(each) === id).map(under(id));
    const strays = evidence.filter(({ head }) => domain.possibleReleases(head, known).includes(id)).map(under(id));
    const viewAt = (time, views) => {
      const outcomes = views.map(domain.campaignOf);
      const isOwn = ({ releaseId }) => releaseId === id;
      return new domain.ReleaseView(
        id,
        profile,
        outcomes.filter(isOwn),
        time,
        outcomes.filter((each) => !isOwn(each)),
      );
    };
    const byId = (answer) => linkCampaigns(answer, (campaign) => campaign.id);
    const now = viewAt(new Date().toISOString(), [...own, ...strays]);
    const then = viewAt(
      asOf,
      [...own, ...strays].map((view) => under(id)(view.evidence.asOf(asOf))),
    );
    await expectSame(byId(await releases.answer(release)), { ...byId(releaseAnswer(now)), profile });
    await expectSame(byId(await releases.answer({ ...release, asOf })), { ...byId(releaseAnswer(then)), profile });
    expect(await releases.gate(release, {})).toEqual(domain.gateOf(now));

    const standing = standingEvents(eventsOf(id));
    const published = await domain.checkReleasePublications(now, standing, domain.readerOfViews(own));
    await expectSame(await releases.published(release), published);
    const signals = [...own.map(signalsOf), ...publishedSignals(now, standing, published)];
    const problems = campaignProblems(signals, domain.doubtedCampaigns(now));
    const stored = await findings.list({ release: id });
    expect(stored).toHaveLength(problems.length);
    for (const { occurrences, ...problem } of problems) {
      const finding = stored.find(({ fingerprint }) => fingerprint === problem.fingerprint);
      expect(finding).toMatchObject(problem);
      expect(new Set(await findings.occurrences(finding, { after: null, reverse: false, limit: 100 }))).toEqual(
        new Set(occurrences),
      );
    }
    for (const item of [...stored, ...own.flatMap(domain.caveatsOf)]) shown.add(item.rule ?? item.code);
  }
}

const shown = new Set();

test('rows equal the fold, whatever arrives, in any order and in any batches', async () => {
  let count = 0;
  const asOf = fc.constantFrom('2026-01-02T12:00:00.000Z', '2026-01-10T10:30:00.000Z', new Date().toISOString());
  const pauses = fc.infiniteStream(fc.nat(3));
  const property = fc.asyncProperty(story, pauses, asOf, async (told, pause, time) => {
    const prefix = `story${count++}x`;
    for (const step of told(prefix)) {
      const stream = domain.campaignStream(step.campaign ?? '');
      const fields = step.correct && correctionIn(await ledger.readStream(stream), step);
      if (fields) await append([correction(stream, fields)]);
      if (step.document) await append(draftsOf(step.document, step.campaign));
      if (pause.next().value === 0) await projector.caughtUp();
    }
    const stream = domain.campaignStream(`${prefix}-one-b`);
    await append(auditEvents(chainOf([aStore()])).map((event) => ({ ...event, stream })));
    await projector.caughtUp();
    await expectRowsToMatchFold(prefix, time);
  });
  // The stories share a ledger, so a failure is not shrunk.
  await fc.assert(property, { seed: 1, numRuns: 15, endOnFailure: true });
  expect([...shown]).toEqual(
    expect.arrayContaining([
      'CORRECTED',
      'CONFLICTS',
      'REJECTIONS',
      'WRONG_MODEL',
      'INPUT_DIFFERS_FROM_MANIFEST',
      'PUBLISHED_VERDICT_CONTRADICTED',
    ]),
  );
}, 300_000);

test('the figures of a hundred campaigns take as many statements as those of one, and read no event', async () => {
  const ids = Array.from({ length: 100 }, (_, i) => `many-${i}`);
  await store(...ids.map((id) => aRun({ campaign_id: id, release: 'many' })));
  const read = (some) =>
    counted(async () => {
      const cells = await campaigns.cells(await campaigns.byId(some));
      expect(cells.map(([cell]) => cell.counted.groundingRate.mean)).toEqual(some.map(() => 0.5));
    });
  expect([await read(ids.slice(0, 1)), await read(ids)]).toEqual(Array(2).fill({ statements: 2, events: 0 }));
});

test('a new turn of a corrected campaign reads its own run, and no other', async () => {
  await store(
    ...Array.from({ length: 50 }, (_, run_index) => aRun({ campaign_id: 'wide', release: 'wide', run_index })),
  );
  const [first] = await ledger.readStream('campaign/wide');
  await append([correction('campaign/wide', { target: first.id, replacement: null })]);
  await projector.caughtUp();

  const { events } = await counted(() =>
    store(aTurn({ campaign_id: 'wide', release: 'wide', run_index: 7, number: 3 })),
  );
  // The campaign has 151 events.
  expect(events).toBeLessThan(20);
});

test('a release that a summary overrules leaves no trace, as if the summary had come first', async () => {
  const known = async () => (await releases.byId(['guessed', 'stated'])).map(({ id }) => id);
  await store(aRun({ campaign_id: 'moving', release: 'guessed' }));
  expect(await known()).toEqual(['guessed']);

  await store(aSummary({ campaign_id: 'moving', ai_memory_git_ref: 'release/stated' }));
  expect(await known()).toEqual(['stated']);
});
