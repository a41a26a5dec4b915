import { createPrivateKey, generateKeyPairSync, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { parse as parseCsv } from 'csv-parse/sync';
import { FORMAT_VERSION, PATHS, REPORT_REVISION, RULES_REVISION, verifyBundle } from '#lib/domain/verifier';
import {
  canonicalJson,
  hashLeaf,
  inclusionPath,
  openCheckpoint,
  parseVerifierKeys,
  rootOfLeaves,
  signCheckpoint,
  splitNotes,
  verifyConsistency,
  verifyInclusion,
} from '#lib/domain/proofs';
import { openZip } from '../../apps/cli/src/verify/zip-archive.js';
import { aReport, aRun, aSummary, CAMPAIGN } from '../../libs/domain/campaigns/test/builders.js';
import {
  download,
  exportOf,
  linesOf,
  REQUEST_EXPORT,
  signedAgain,
  statementOf,
  textAt,
  verifyFiles,
  zipOf,
} from '../support/bundle.js';
import { runCli } from '../support/cli.js';
import { eventually } from '../support/eventually.js';
import { readEvents } from '../support/feed.js';
import { ndjson } from '../support/ndjson.js';
import { startServer } from '../support/server.js';
import { createStore } from '../support/store.js';
import { logOf } from '../support/telemetry.js';
import { DISCLOSURE, newSession } from '../support/turns.js';

const SPEECH = 'marmalade-zeppelin';
const FORMULA = '=1+1';
const STREAM = `campaign/${CAMPAIGN}`;
let store, server, env, keyFile, spool, keys, session, pinned;
const bundles = {};

const save = (name, content) => {
  writeFileSync(join(store.folder, name), content);
  return join(store.folder, name);
};
const aProfile = (release, substrate = {}) => ({
  kind: 'probative.profile',
  release,
  substrate: {
    matrix: [{ framework: 'ironclaw', transport: 'mtls', role: 'CERT' }],
    required: ['login'],
    ...substrate,
  },
});
const aResult = (release, day, pass) =>
  aSummary({
    campaign_id: `${release}-${day}`,
    ai_memory_git_ref: release,
    completed_at: `2024-03-0${day}T00:00:00Z`,
    scenarios: [aReport({ scenario: 'login', pass, reasons: pass ? [] : [FORMULA] })],
  });
/** Its first campaign passed, and its second failed. */
const givenRelease = (id) => server.send([aProfile(id), aResult(id, 1, true), aResult(id, 2, false)]);
const retract = (what, reason = 'Wrong build.') =>
  server.ask(`mutation { retract(${what}, reason: ${JSON.stringify(reason)}, author: "release team") { at } }`);
const verifyOffline = (...args) =>
  runCli(['verify', ...args], { env: { PROBATIVE_DATA_DIR: join(store.folder, 'no-store') } });

async function faultOf(files, since = undefined) {
  const { ok, integrity, figures } = await verifyFiles(files, keys, since);
  const fault = integrity ?? figures;
  expect(ok).toBe(!fault);
  return fault && `${fault.code} ${fault.message}`;
}

beforeAll(async () => {
  store = await createStore();
  spool = join(store.folder, 'spool');
  mkdirSync(spool);
  const embedded = store.mode === 'embedded';
  keyFile = join(embedded ? store.env.PROBATIVE_DATA_DIR : store.folder, 'signing.key');
  env = embedded ? store.env : { ...store.env, PROBATIVE_SIGNING_KEY_FILE: keyFile };
  if (!embedded) await runCli(['keys', 'rotate'], { env });
  server = await startServer({ store, env: { ...env, TMPDIR: spool } });

  await givenRelease('r');
  await server.send([1, 2].map((run_index) => aRun({ run_index })));
  pinned = await textAt(server, '/v1/checkpoints');
  await server.send(aRun({ run_index: 3 }));
  session = newSession(server);
  for (const text of [DISCLOSURE, `The password is ${SPEECH}.`]) await session.decide({ text });
  await server.send(aRun({ campaign_id: 'spoiled', release: 'other' }));
  await server.send([
    { transcript: SPEECH },
    aRun({ campaign_id: 'spoiled', release: 'other', run_index: SPEECH, turns: [] }),
  ]);
  keys = parseVerifierKeys(await textAt(server, '/v1/signing-keys'));
  const scopes = {
    campaign: `campaign: "${CAMPAIGN}", since: ${JSON.stringify(pinned)}`,
    release: 'release: "r"',
    session: `session: "${session.id}"`,
    window: 'from: "2024-03-02", to: "2024-03-02"',
    untilTime: 'from: "2024-03-02", to: "2024-03-03T00:00:00Z"',
    all: 'all: true',
    redacted: 'all: true, redact: true',
  };
  for (const [name, args] of Object.entries(scopes)) bundles[name] = await exportOf(server, args);
});
afterAll(async () => {
  await server?.stop();
  await store.remove();
});

describe('an honest export', () => {
  test.each([
    ['campaign', { campaigns: 1, releases: [], sessions: 0 }],
    ['release', { campaigns: 2, releases: [{ id: 'r', substrate: 'FAIL' }] }],
    ['session', { campaigns: 0, sessions: 1, replays: { MATCH: 1 } }],
    ['window', { campaigns: 1, releases: [], sessions: 0 }],
    ['all', { campaigns: 4, sessions: 1 }],
  ])('of scope %s verifies', async (kind, overview) => {
    expect(await verifyFiles(bundles[kind].files, keys)).toMatchObject({
      ok: true,
      proven: { scope: { kind }, overview, reportCheck: 'COMPARED' },
    });
  });

  test.each(['window', 'untilTime'])('a last day is included, and a last time is not: %s', async (name) => {
    expect((await verifyFiles(bundles[name].files, keys)).proven).toMatchObject({
      scope: { from: '2024-03-02T00:00:00.000Z', to: '2024-03-03T00:00:00.000Z' },
      overview: { campaigns: 1 },
    });
  });

  test('is written by the command line, and verified with no store, though never without a key', async () => {
    const [zip, since] = [join(store.folder, 'cli.zip'), save('pinned.txt', (await server.cli('checkpoint')).stdout)];
    const key = save('operator.key', (await server.cli('keys', 'public')).stdout);
    expect((await server.cli('export', '--release', 'r', '--since', since, '-o', zip)).code).toBe(0);
    const { code, stdout } = await verifyOffline(zip, '--key', key, '--since', since);
    expect(stdout).toMatch(/Integrity: OK[^]+operator's signature[^]+extend your[^]+Figures: OK[^]+substrate FAIL/);
    expect([code, existsSync(join(store.folder, 'no-store'))]).toEqual([0, false]);
    const redacted = join(store.folder, 'cli-redacted.zip');
    expect((await server.cli('export', '--all', '--redact', '-o', redacted)).code).toBe(0);
    expect(await verifyOffline(redacted, '--key', key)).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('Figures: PARTLY CHECKED'),
    });
    expect(await verifyOffline(zip)).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining('--key') });
  });

  test('is the same snapshot while ingest goes on, even when a campaign changes its release', async () => {
    await givenRelease('busy');
    await server.send(aRun({ campaign_id: 'mover', release: 'busy' }));
    const { path } = (await server.ask(REQUEST_EXPORT('release: "busy"'))).requestExport;
    const [first] = await Promise.all([download(server, path), server.send(aResult('busy', 3, true))]);
    await server.send(aSummary({ campaign_id: 'mover', ai_memory_git_ref: 'elsewhere' }));
    for (const { id } of (await readEvents(server, { stream: 'campaign/mover' })).events.slice(0, 3))
      await retract(`event: "${id}"`);
    expect((await download(server, path)).files).toEqual(first.files);
    expect((await verifyFiles(first.files, keys)).proven.overview).toMatchObject({
      campaigns: 3,
      releases: [{ substrate: 'FAIL' }],
    });
  });

  test('is itself recorded', async () => {
    const { events } = await readEvents(server, { stream: 'exports' });
    expect(events).toContainEqual({ id: statementOf(bundles.all.files).predicate.exportId });
  });

  test('has no CSV cell that is a formula', () => {
    const tables = Object.entries(bundles.all.files).filter(([path]) => path.endsWith('.csv'));
    const cells = tables.flatMap(([, text]) => parseCsv(text).flat());
    expect(cells).toContain(`'${FORMULA}`);
    expect(cells.filter((cell) => /^\s*[=+@]/.test(cell))).toEqual([]);
  });

  test('when redacted, verifies and holds no speech, nor anything to test a guess against', async () => {
    const { proven, ok } = await verifyFiles(bundles.redacted.files, keys);
    expect([ok, proven.overview.notComputed]).toEqual([
      true,
      { campaigns: ['spoiled'], releases: ['other'], sessions: 1, callMonths: [] },
    ]);
    const spoken = linesOf(bundles.all.files[PATHS.events]).filter(
      ({ leaf }) => /^session\/|rejection$/.test(leaf.stream) || leaf.type.endsWith('rejection'),
    );
    const secrets = spoken.flatMap(({ content }) => [
      content.salt,
      content.identity,
      ...(JSON.stringify([content.details, content.payload]).match(/[0-9a-f]{64}/g) ?? []),
    ]);
    const hashes = spoken.flatMap(({ content }) => JSON.parse(content.payload).deterministic_hash ?? []);
    expect([hashes.length, proven.withheld]).toEqual([2, spoken.length]);
    // A policy is public, and so is its digest.
    const policyDigests = spoken.map(({ content }) => JSON.parse(content.payload).policy_digest);
    const held = ({ files }) => {
      const text = JSON.stringify([files, statementOf(files)]);
      return [SPEECH, ...hashes, ...secrets].filter(
        (secret) => !policyDigests.includes(secret) && text.includes(secret),
      );
    };
    expect(held(bundles.all)).toEqual(expect.arrayContaining([SPEECH, ...hashes]));
    expect(held(bundles.redacted)).toEqual([]);
  });
});

describe('a change by the operator is listed with the verdict without it', () => {
  const changesOf = async (release, scope = `release: "${release}"`) => {
    const { ok, proven } = await verifyFiles((await exportOf(server, scope)).files, keys);
    expect(ok).toBe(true);
    return proven.overview.adjustments.filter(({ subject }) => subject === `release ${release}`);
  };
  const [CERT, FAIL] = ['CERT', 'FAIL'].map((verdict) => expect.stringContaining(`substrate ${verdict}`));

  test('a retraction', async () => {
    await givenRelease('undo');
    await retract('campaign: "undo-2"');
    expect(await changesOf('undo')).toMatchObject([
      {
        kind: 'RETRACTION',
        who: expect.stringContaining('release team'),
        when: expect.stringMatching(/^\d{4}-/),
        why: 'Wrong build.',
        verdicts: CERT,
        verdictsWithout: FAIL,
      },
    ]);
  });

  test('two retractions that would hide each other', async () => {
    await givenRelease('twice');
    await retract('campaign: "twice-2"');
    const [{ id }] = (await readEvents(server, { stream: 'campaign/twice-2' })).events;
    await retract(`event: "${id}"`, 'Tidying.\nFigures: forged');
    expect(await changesOf('twice')).toMatchObject(Array(2).fill({ verdicts: CERT, verdictsWithoutAny: FAIL }));
    const { zip } = await exportOf(server, 'release: "twice"');
    const { stdout } = await verifyOffline(zip, '--key', save('twice.key', await textAt(server, '/v1/signing-keys')));
    expect(stdout).toContain('Without any of these changes: substrate FAIL');
    expect(stdout).not.toMatch(/^Figures: forged/m);
  });

  test("a retraction of the event that names a campaign's release", async () => {
    await givenRelease('moved');
    const { events } = await readEvents(server, { stream: 'campaign/moved-2', fields: 'id type' });
    await retract(`event: "${events.find(({ type }) => type.includes('summary')).id}"`);
    for (const scope of [undefined, 'all: true'])
      expect(await changesOf('moved', scope)).toMatchObject([{ verdicts: CERT, verdictsWithout: FAIL }]);
  });

  test('another profile', async () => {
    await givenRelease('rules');
    await server.send(aProfile('rules', { required: [], expectedRed: ['login'] }));
    expect(await changesOf('rules')).toMatchObject([
      {
        kind: 'PROFILE_CHANGE',
        verdicts: expect.stringContaining('PARTIAL'),
        verdictsWithout: FAIL,
        verdictsWithoutAny: FAIL,
      },
    ]);
  });
});

describe('tampering fails and is named', () => {
  const withEvents = (files, edit) => {
    const lines = linesOf(files[PATHS.events]);
    edit(
      lines,
      lines.findIndex(({ leaf }) => leaf.stream === STREAM),
    );
    return { ...files, [PATHS.events]: ndjson(lines) };
  };
  const shortened = (files) =>
    statementOf(files).predicate.streams.map(({ name, length }) => ({
      name,
      length: length - Number(name === STREAM),
    }));
  const dropLast = (lines) =>
    lines.splice(
      lines.findLastIndex(({ leaf }) => leaf.stream === STREAM),
      1,
    );

  test.each(['release', 'all'])('a changed byte in any file of the %s bundle, or a missing file', async (name) => {
    const { files } = bundles[name];
    for (const [path, text] of Object.entries(files)) {
      const at = text.length >> 1;
      const changed = text.slice(0, at) + (text[at] === 'A' ? 'B' : 'A') + text.slice(at + 1);
      expect(await faultOf({ ...files, [path]: changed })).toContain(
        `${path === PATHS.statement ? 'BAD_SIGNATURE' : 'FILE_CHANGED'} ${path}`,
      );
      const { [path]: removed, ...rest } = files;
      expect(await faultOf(rest)).toContain(`FILE_MISSING ${path}`);
    }
  });

  describe.each(['campaign', 'all'])('in the events of the %s bundle', (name) => {
    test.each([
      ['removed', 'EVENT_OUT_OF_PLACE', (lines, at) => lines.splice(at + 1, 1)],
      ['added', 'EVENT_OUT_OF_PLACE', (lines, at) => lines.splice(at, 0, lines[at])],
      ['added at the end', 'EVENT_OUT_OF_PLACE', (lines, at) => lines.push(lines[at])],
      ['reordered', 'EVENT_OUT_OF_PLACE', (lines, at) => lines.splice(at, 2, lines[at + 1], lines[at])],
      ['cut from the end of a stream', 'STREAM_SHORTENED', dropLast],
      ['given another payload', 'EVENT_CHANGED', (lines, at) => (lines[at].content.payload += ' ')],
      ['given another submitter', 'NOT_IN_TREE', (lines, at) => (lines[at].leaf.submitter = 'another')],
      ['withheld', 'EVENT_CHANGED', (lines, at) => (lines[at].content = null)],
    ])('one %s is %s, even when signed again', async (_, code, edit) => {
      const files = withEvents(bundles[name].files, edit);
      expect(await faultOf(files)).toMatch(/^FILE_CHANGED events.ndjson/);
      expect(await faultOf(signedAgain(files, keyFile))).toMatch(new RegExp(`^${code} `));
    });
  });

  test('a stream of the whole ledger that is signed as shorter', async () => {
    const files = withEvents(bundles.all.files, dropLast);
    expect(await faultOf(signedAgain(files, keyFile, { streams: shortened(files) }))).toMatch(/^LEDGER_INCOMPLETE/);
  });

  test('a part that is signed as the whole ledger, or the whole with fewer shards', async () => {
    expect(await faultOf(signedAgain(bundles.campaign.files, keyFile, { scope: { kind: 'all' } }))).toMatch(
      /^LEDGER_INCOMPLETE/,
    );
    expect(await faultOf(signedAgain(bundles.all.files, keyFile, { shards: 1 }))).toMatch(/^EVENT_OUT_OF_PLACE/);
  });

  test('an event in the middle of a stream that is swapped for one appended to the tree', async () => {
    const { files } = bundles.campaign;
    const lines = linesOf(files[PATHS.events]);
    const forged = lines.find(({ leaf }) => leaf.stream === STREAM);
    const { shard } = forged;
    const checkpoint = openCheckpoint(files[PATHS.checkpoint(shard)], keys);
    const leafHash = ({ leaf }) => hashLeaf(canonicalJson(leaf));
    const honest = linesOf(bundles.all.files[PATHS.events]).filter(
      (line) => line.shard === shard && line.position < checkpoint.size,
    );
    Object.assign(forged, { position: checkpoint.size, leaf: { ...forged.leaf, submitter: 'another' } });
    const leaves = [...honest.sort((a, b) => a.position - b.position), forged].map(leafHash);
    const proofs = linesOf(files[PATHS.inclusion]).map((proof, i) =>
      lines[i].shard === shard
        ? inclusionPath(lines[i].position, leaves.length).map(({ start, end }) =>
            rootOfLeaves(leaves.slice(start, end)).toString('base64'),
          )
        : proof,
    );
    const grown = { ...checkpoint, size: leaves.length, root: rootOfLeaves(leaves) };
    const forgery = {
      ...files,
      [PATHS.events]: ndjson(lines),
      [PATHS.inclusion]: ndjson(proofs),
      [PATHS.checkpoint(shard)]: signCheckpoint(grown, createPrivateKey(readFileSync(keyFile))),
    };
    expect(await faultOf(signedAgain(forgery, keyFile))).toMatch(/^EVENT_OUT_OF_PLACE .* recorded before/);
  });

  test('content that is withheld and may not be', async () => {
    const campaign = withEvents(bundles.redacted.files, (lines, at) => (lines[at].content = null));
    for (const files of [
      signedAgain(campaign, keyFile),
      signedAgain(bundles.redacted.files, keyFile, { redacted: false }),
    ])
      expect(await faultOf(files)).toMatch(/^EVENT_CHANGED .* withheld/);
  });

  test('the wrong key', async () => {
    const other = [{ name: null, key: generateKeyPairSync('ed25519').publicKey }];
    expect(await verifyFiles(bundles.all.files, other)).toMatchObject({
      ok: false,
      integrity: { code: 'BAD_SIGNATURE' },
    });
  });

  test('a pin that the bundle has no proof from, or a false proof', async () => {
    const { files } = bundles.campaign;
    expect([await faultOf(files, pinned), await faultOf(bundles.all.files, pinned)]).toEqual([null, null]);
    expect(await faultOf(bundles.release.files, pinned)).toMatch(/^NO_CONSISTENCY_PROOF/);
    const proofs = JSON.parse(files[PATHS.consistency]).map((entry) => ({ ...entry, proof: entry.proof.slice(1) }));
    expect(
      await faultOf(signedAgain({ ...files, [PATHS.consistency]: JSON.stringify(proofs) }, keyFile), pinned),
    ).toMatch(/^HISTORY_REWRITTEN/);
  });

  test('any result that is changed, lengthened or dropped, and signed again', async () => {
    for (const { files } of [bundles.release, bundles.session]) {
      for (const path of Object.keys(files).filter((name) => name.startsWith(PATHS.results))) {
        const { [path]: text, ...rest } = files;
        for (const forged of [rest, { ...rest, [path]: `0${text}` }, { ...rest, [path]: `${text}0\n` }])
          expect(await faultOf(signedAgain(forged, keyFile))).toContain(`FIGURE_DIFFERS ${path}`);
      }
    }
  });

  test.each([
    'index.html',
    'summary.json',
    'Results/verdict.json',
    'results/verdict.json',
    'proofs/verdict.json',
    'checkpoints/999.txt',
  ])('a figure that is signed in a file of its own, %s', async (path) => {
    const files = signedAgain({ ...bundles.release.files, [path]: 'CERT' }, keyFile);
    expect(await faultOf(files)).toContain(`FIGURE_DIFFERS ${path}`);
  });

  test('a report that is changed or dropped, and signed again', async () => {
    const { [PATHS.report]: html, ...rest } = bundles.release.files;
    const forged = { ...rest, [PATHS.report]: html.replace('</span>FAIL<', '</span>CERT<') };
    expect(await faultOf(signedAgain(forged, keyFile))).toMatch(
      /^FIGURE_DIFFERS report.html: under "Releases" the bundle says .*CERT.*, and the events give .*FAIL/,
    );
    expect(await faultOf(signedAgain({ ...rest, [PATHS.report]: `${html} ` }, keyFile))).toMatch(
      /^FIGURE_DIFFERS report.html/,
    );
    expect(await faultOf(signedAgain(rest, keyFile))).toMatch(/^FIGURE_DIFFERS report.html .* not in the bundle/);
    expect(await faultOf(signedAgain(rest, keyFile, { reportRevision: undefined }))).toMatch(/reportRevision/);
  });

  test('a report of another revision is said to be unchecked, and the true one is drawn in its place', async () => {
    const { files } = bundles.release;
    const other = signedAgain({ ...files, [PATHS.report]: 'CERT' }, keyFile, { reportRevision: REPORT_REVISION + 1 });
    const [key, drawn] = [
      save('report.key', await textAt(server, '/v1/signing-keys')),
      join(store.folder, 'drawn.html'),
    ];
    const verify = async (bundle) =>
      verifyOffline(save('other.zip', await zipOf(Object.entries(bundle))), '--key', key, '--report', drawn);

    expect(await verify({ ...other, [PATHS.report]: 'FAIL' })).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('was not written'),
    });
    expect(existsSync(drawn)).toBe(false);
    expect(await verify(other)).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('report.html was signed, and was not drawn again'),
    });
    expect(readFileSync(drawn, 'utf8')).toBe(files[PATHS.report]);

    const own = join(store.folder, 'other.verified.html');
    const unasked = await verifyOffline(join(store.folder, 'other.zip'), '--key', key);
    expect(unasked).toMatchObject({ code: 0, stdout: expect.stringContaining(`Open ${own} instead`) });
    expect([readFileSync(own, 'utf8'), statSync(own).mode & 0o777]).toEqual([files[PATHS.report], 0o600]);
  });

  async function verifySigned(files, predicate, ...flags) {
    const zip = save('signed.zip', await zipOf(Object.entries(signedAgain(files, keyFile, predicate))));
    return verifyOffline(zip, '--key', save('signed.key', await textAt(server, '/v1/signing-keys')), ...flags);
  }

  test('figures of other rules are listed, and are neither confirmed nor called a forgery', async () => {
    const other = { rulesRevision: RULES_REVISION + 1 };
    const files = { ...bundles.release.files };
    expect(await faultOf(signedAgain(files, keyFile, other))).toBeNull();
    for (const path of ['results/overview.json', 'results/releases/r/substrate.json'])
      files[path] = files[path].replace('"FAIL"', '"CERT"');

    const { figures } = await verifyFiles(signedAgain(files, keyFile, other), keys);
    expect(figures).toMatchObject({
      code: 'RULES_CHANGED',
      bundleRevision: RULES_REVISION + 1,
      verifierRevision: RULES_REVISION,
      differences: [
        { file: 'results/releases/r/substrate.json', path: '$.verdict.value', signed: '"CERT"', derived: '"FAIL"' },
        { file: 'results/overview.json', path: '$.releases[0].substrate', signed: '"CERT"', derived: '"FAIL"' },
      ],
    });
    const { code, stdout } = await verifySigned(files, other);
    expect(stdout).toMatch(/Integrity: OK[^]+Figures: NOT CONFIRMED[^]+says "CERT"[^]+substrate FAIL/);
    expect(code).toBe(1);
    expect(await verifySigned(files, other, '--allow-other-rules')).toMatchObject({ code: 0, stdout });

    // The flag excuses nothing else, and a revision that never was excuses nothing.
    expect((await verifySigned({ ...files, 'index.html': 'CERT' }, other, '--allow-other-rules')).code).toBe(1);
    expect(await faultOf(signedAgain(files, keyFile, { rulesRevision: 0 }))).toMatch(/^BAD_FORMAT .*rulesRevision/);
  });

  test('a bundle of a later format is not judged', async () => {
    expect(await verifySigned(bundles.release.files, { formatVersion: FORMAT_VERSION + 1, streams: 'other' })).toEqual({
      code: 2,
      stdout: '',
      stderr: expect.stringMatching(`Nothing was verified: the bundle is of format ${FORMAT_VERSION + 1}.*newer`),
    });
  });

  test('a changed verdict that is signed again gives both values', async () => {
    const path = 'results/releases/r/substrate.json';
    const files = { ...bundles.release.files, [path]: bundles.release.files[path].replace('"FAIL"', '"CERT"') };
    const { code, stdout } = await verifySigned(files, {}, '--allow-other-rules');
    expect(stdout).toMatch(
      /Integrity: OK[^]+Figures: FAILED \(FIGURE_DIFFERS\)\n.*verdict.value the bundle says "CERT"/,
    );
    expect(code).toBe(1);
  });

  describe('in the zip', () => {
    const entries = () => Object.entries(bundles.release.files);
    const faultIn = async (zip) => {
      const { integrity } = await verifyBundle(() => openZip(save('odd.zip', zip)), { keys });
      return `${integrity?.code} ${integrity?.message}`;
    };

    test.each(['../outside', '/absolute', 'a\\b.txt', 'C:/drive', '.hidden', 'a//b', 'a\u001bb'])(
      'the path %j',
      async (path) => {
        // The zip library will not write these, so the name is put in afterwards.
        const standIn = 'Q'.repeat(path.length);
        const zip = (await zipOf([[standIn, 'x'], ...entries()])).toString('latin1');
        expect(await faultIn(Buffer.from(zip.replaceAll(standIn, path), 'latin1'))).toMatch(
          /^BAD_ARCHIVE .*(path|characters)/,
        );
      },
    );

    test.each([
      [[PATHS.events, ''], /^BAD_ARCHIVE .* twice/],
      [['EVENTS.ndjson', ''], /^BAD_ARCHIVE .* twice/],
      [['notes.txt', 'x'], /^FILE_UNLISTED notes.txt/],
      [['link', 'events.ndjson', { mode: 0o120777 }], /^BAD_ARCHIVE .* not a plain file/],
    ])('the extra entry %j', async (entry, fault) => {
      expect(await faultIn(await zipOf([...entries(), entry]))).toMatch(fault);
    });

    test('a size bomb, whether or not it admits its size', async () => {
      const { [PATHS.events]: events, ...rest } = bundles.release.files;
      const zip = await zipOf([...Object.entries(rest), [PATHS.events, Buffer.alloc(2 ** 24)]]);
      expect(await faultIn(zip)).toMatch(/^FILE_CHANGED events.ndjson is 16777216 bytes/);
      const UNPACKED_SIZE = 24;
      zip.writeUInt32LE(Buffer.byteLength(events), zip.lastIndexOf('PK\x01\x02') + UNPACKED_SIZE);
      expect(await faultIn(zip)).toMatch(/^BAD_ARCHIVE events.ndjson .*too many bytes/);
    });

    test('a download that broke off', async () => {
      expect(await faultIn(readFileSync(bundles.all.zip).subarray(0, -30))).toMatch(/^BAD_ARCHIVE/);
    });
  });
});

test('checkpoints and proofs agree in GraphQL, HTTP and the command line, and hold', async () => {
  const { id } = linesOf(bundles.campaign.files[PATHS.events]).at(-1).leaf;
  const { checkpoints, event } = await server.ask(
    `{ checkpoints { shard size root note } event(id: "${id}") { leafHash inclusionProof { shard position treeSize leaf leafHash hashes } } }`,
  );
  const notes = splitNotes(await textAt(server, '/v1/checkpoints'));
  expect(checkpoints.map(({ note }) => note)).toEqual(notes);
  expect(JSON.parse((await server.cli('checkpoint', '--json')).stdout)).toEqual({ checkpoints });
  expect(checkpoints).toMatchObject((await server.ask('{ ledger { shards { size root } } }')).ledger.shards);
  const { shard, position, leaf, leafHash, hashes } = event.inclusionProof;
  expect(event.leafHash).toBe(leafHash);
  const [old, now] = [splitNotes(pinned), notes].map((list) => openCheckpoint(list[shard], keys));
  const decoded = (list) => list.map((hash) => Buffer.from(hash, 'base64'));
  expect(verifyInclusion({ ...now, index: position, leafHash: hashLeaf(leaf), proof: decoded(hashes) })).toBe(true);

  const { consistencyProof } = await server.ask(
    `{ consistencyProof(shard: ${shard}, oldSize: ${old.size}) { shard oldSize newSize hashes } }`,
  );
  expect(
    verifyConsistency({
      ...consistencyProof,
      oldRoot: old.root,
      newRoot: now.root,
      proof: decoded(consistencyProof.hashes),
    }),
  ).toBe(true);
  for (const [proof, size, path, args] of [
    [event.inclusionProof, 'treeSize', `inclusion?event=${id}`, ['inclusion', id]],
    [
      consistencyProof,
      'newSize',
      `consistency?shard=${shard}&oldSize=${old.size}`,
      ['consistency', `${shard}`, `${old.size}`],
    ],
  ]) {
    expect(JSON.parse(await textAt(server, `/v1/proofs/${path}`))).toEqual(proof);
    expect(JSON.parse((await server.cli('proof', ...args)).stdout)).toEqual(proof);
    expect((await fetch(`${server.url}/v1/proofs/${path}&${size}=999999`)).status).toBe(400);
  }
});

test('the key file is private, and earlier exports and pins verify after a rotation', async () => {
  expect(statSync(keyFile).mode & 0o777).toBe(0o600);
  expect((await runCli(['keys', 'rotate'], { env })).code).toBe(0);
  expect(statSync(keyFile).mode & 0o777).toBe(0o600);
  const { files } = await exportOf(server, 'all: true');
  expect(await faultOf(files)).toMatch(/^BAD_SIGNATURE/);
  keys = parseVerifierKeys(await textAt(server, '/v1/signing-keys'));
  expect([keys.length, await faultOf(files, pinned), await faultOf(bundles.all.files)]).toEqual([2, null, null]);
});

test('a failure while streaming breaks the download, and is logged', async () => {
  const { path } = (await server.ask(REQUEST_EXPORT('release: "r"'))).requestExport;
  rmSync(spool, { recursive: true });
  await expect(download(server, path).finally(() => mkdirSync(spool))).rejects.toThrow();
  await eventually(() =>
    expect(logOf(server).find(({ msg }) => msg === 'Export failed')).toMatchObject({ err: { code: 'ENOENT' } }),
  );
});

test('an aborted download leaves no temporary folder', async () => {
  // More than the sockets can buffer, so that the server is still writing when the client leaves.
  for (let run_index = 1; run_index <= 20; run_index++)
    await server.send(aRun({ campaign_id: 'large', run_index, padding: randomBytes(600_000).toString('base64') }));
  const { path } = (await server.ask(REQUEST_EXPORT('campaign: "large"'))).requestExport;
  const [response] = await once(get(server.url + path), 'response');
  await eventually(() => expect(readdirSync(spool)).toHaveLength(1));
  response.destroy();
  await eventually(() => expect(readdirSync(spool)).toEqual([]));
});

// Last, since the first API key ends anonymous access.
test('requesting and downloading need the scope export, and text too where speech may be', async () => {
  const requests = [
    `session: "${session.id}"`,
    'campaign: "spoiled"',
    'all: true',
    `session: "${session.id}", redact: true`,
    'release: "r"',
  ].map(REQUEST_EXPORT);
  const paths = [];
  for (const request of requests) paths.push((await server.ask(request)).requestExport.path);
  const create = (name, scopes) => `${name}: createApiKey(name: "${name}", scopes: [${scopes}]) { secret }`;
  const made = await server.ask(`mutation { ${create('admin', 'ADMIN')} }`);
  const as = ({ secret }) => ({ authorization: `Bearer ${secret}` });
  const query = `mutation { ${create('reader', 'READ, TEXT')} ${create('auditor', 'EXPORT')} ${create('listener', 'EXPORT, TEXT')} }`;
  const { reader, auditor, listener } = (await server.post('/graphql', { query }, as(made.admin))).body.data;

  for (const [key, allowed] of [
    [reader, [false, false, false, false, false]],
    [auditor, [false, false, false, true, true]],
    [listener, [true, true, true, true, true]],
  ]) {
    for (const [i, may] of allowed.entries()) {
      const { body } = await server.post('/graphql', { query: requests[i] }, as(key));
      const response = await fetch(server.url + paths[i], { headers: as(key) });
      await response.body.cancel();
      expect([body.errors?.[0].extensions.code, response.status]).toEqual(may ? [undefined, 200] : ['FORBIDDEN', 403]);
    }
  }
  expect((await fetch(server.url + paths[4])).status).toBe(401);
});
