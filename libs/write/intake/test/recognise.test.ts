import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { CampaignEvent } from '#lib/domain/campaigns';
import { REJECTION, sha256Hex } from '#lib/domain/events';
import { admit, importBatchSchema, readBody, readImportBatch, recognise } from '#lib/write/intake';
import { all, auditLine, limits } from '../../formats/test/support.js';

const read = async (body, hints = { campaign: 'c' }, options = {}) =>
  (await all(readBody(Buffer.from(body), hints, { ...limits, ...options }))).flat();
const report = (scenario) => JSON.stringify({ scenario, pass: true });

describe('a bad record is rejected with its place and cause, and the rest is kept', () => {
  test.each([
    ['{"scenario":2,}', '$', /not valid JSON/],
    ['{"scenario":2,"pass":true,"pass":false}', '$.pass', /duplicate key/],
    ['{"scenario":2,"pass":"yes"}', '$.pass', /must be true or false/],
    ['17', '$', /not a number/],
    ['{"weather":"fine"}', '$', /not a known kind/],
    ['{"scenario":"\xff"}', '$', /UTF-8/],
    [`{"a":${'['.repeat(64)}${']'.repeat(64)}}`, '$', /limit of 64 levels/],
    [report('x'.repeat(300)), '$', /limit of 200 bytes/],
  ])('%s', async (line, path, message) => {
    const body = Buffer.from(`${report(1)}\n${line}\n${report(3)}`, 'latin1');
    const drafts = await read(body, { campaign: 'c', file: 'all.ndjson' }, { recordBytes: 200 });
    expect(drafts.map(({ type }) => type)).toEqual([CampaignEvent.report, REJECTION, CampaignEvent.report]);
    expect(drafts[1]).toMatchObject({
      stream: 'campaign/c',
      data: Buffer.from(line, 'latin1'),
      details: {
        file: 'all.ndjson',
        fileSha256: sha256Hex(body),
        line: 2,
        fault: { path, message: expect.stringMatching(message) },
      },
    });
  });

  test('half a surrogate pair in UTF-16 is not quietly replaced', async () => {
    const [draft] = await read(Buffer.from('{"scenario":1,"note":"\ud83d"}', 'utf16le'));
    expect(draft.details.fault.message).toMatch(/UTF-8/);
  });
});

describe('a duplicate key', () => {
  const turn = '{"turn_id":"A-cold-r1-t2","campaign_id":"own","x":1,"x":2}';
  const about = { scenario: 'A', arm: 'cold', index: 1, turnId: 'A-cold-r1-t2' };
  const run = (rest) =>
    `{"campaign_id":"own","scenario_id":"A","control_arm":"cold","run_index":1,"records":[\n${turn}]${rest}}`;

  test('in a turn names its run', async () => {
    expect(await read(turn, {})).toMatchObject([{ type: REJECTION, stream: 'campaign/own', details: { about } }]);
  });

  test("in a run's turn rejects that turn alone", async () => {
    expect(await read(run(''))).toMatchObject([
      { type: REJECTION, details: { about, line: 2, fault: { path: '$.records[0].x' } } },
      { type: CampaignEvent.run },
    ]);
  });

  test('in the run as well rejects the run', async () => {
    expect(await read(run(',"run_index":2'))).toMatchObject([{ type: REJECTION }]);
  });

  test('in an array that holds no records rejects the document', async () => {
    expect(await read('{"scenario":1,"sub_cases":[{"pass":true,"pass":false}]}')).toMatchObject([
      { type: REJECTION, details: { about: { report: '1' }, fault: { path: '$.sub_cases[0].pass' } } },
    ]);
  });
});

describe('records from a sender', () => {
  const batchOf = (file, record) => ({
    files: [{ file, campaign: 'c', fileSha256: 'a'.repeat(64), records: [{ line: 1, ...record }] }],
  });
  const send = async (file, framing, text, options = {}) =>
    (
      await all(
        readImportBatch(importBatchSchema.parse(batchOf(file, { framing, data: btoa(text) })), {
          ...limits,
          ...options,
        }),
      )
    ).flat();

  test('an unreadable report is evidence', async () => {
    expect(await send('c/scenario-4.json', 'unreadable-report', '')).toMatchObject([
      { type: CampaignEvent.report, identity: '4' },
    ]);
  });

  test('calling a report unreadable does not get it past validation', async () => {
    expect(await send('c/scenario-4.json', 'unreadable-report', '{"pass":1}')).toMatchObject([{ type: REJECTION }]);
    expect(await send('c/notes.json', 'unreadable-report', '')).toMatchObject([{ type: REJECTION }]);
  });

  test("the receiver's size limit applies", async () => {
    const [draft] = await send('c/x.audit.jsonl', 'audit', 'x'.repeat(11), { recordBytes: 10 });
    expect(draft.details.oversized).toEqual({ length: 11, sha256: sha256Hex('x'.repeat(11)) });
  });

  test.each([
    ['a\0b', { framing: 'json', data: '' }],
    ['a', { framing: 'json', data: 'not base64!!' }],
    ['a', { framing: 'json', data: '', line: 0 }],
  ])('a malformed batch is refused: %j %j', (file, record) => {
    expect(importBatchSchema.safeParse(batchOf(file, record)).success).toBe(false);
  });

  test('any bytes give a draft', () =>
    fc.assert(
      fc.property(
        fc.oneof(fc.uint8Array(), fc.json()),
        fc.constantFrom('json', 'audit', 'manifest', 'unreadable-report'),
        fc.constantFrom(undefined, 'scenario-1.json', 'a2a-summary.json', 'phase3-A-cold-run1.json'),
        (bytes, framing, file) =>
          recognise({ framing, line: 1, data: Buffer.from(bytes) }, { file }, limits).length > 0,
      ),
      { seed: 7, numRuns: 300 },
    ));
});

describe('a request body', () => {
  const body = Array.from({ length: 4500 }, (_, id) => report(id)).join('\n');

  test('comes in batches', async () => {
    const batches = await all(readBody(gzipSync(body), { campaign: 'c' }, limits));
    expect(batches.map(({ length }) => length)).toEqual([2000, 2000, 500]);
  });

  test.each([
    ['TOO_LARGE', gzipSync(body), {}, { requestBytes: body.length - 1 }],
    ['BAD_INPUT', gzipSync(body).subarray(0, -4), {}, {}],
    ['BAD_INPUT', Buffer.from(body), { campaign: 'a\nb' }, {}],
  ])('is refused as %s before any batch', async (code, bytes, hints, options) => {
    await expect(readBody(bytes, hints, { ...limits, recordBytes: 100, ...options }).next()).rejects.toMatchObject({
      code,
    });
  });

  test('two unnamed audit logs stay apart', async () => {
    const [[first], [second]] = await Promise.all([read(auditLine(1)), read(auditLine(2))]);
    expect(first.type).toBe(CampaignEvent.auditLine);
    expect(first.identity).not.toBe(second.identity);
  });
});

test('admit gives each draft its own id and salt', async () => {
  const drafts = await read(`${report(1)}${report(1)}`);
  const [one, two] = admit(drafts, 'ci');
  expect(one).toMatchObject({ ...drafts[0], submitter: 'ci', receivedAt: expect.stringMatching(/^\d{4}-.*Z$/) });
  expect([one.id === two.id, one.salt.equals(two.salt), two.salt.length]).toEqual([false, false, 16]);
});
