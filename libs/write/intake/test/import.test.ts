import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { gzipSync } from 'node:zlib';
import { sha256Hex } from '#lib/domain/events';
import { findFiles, importBatches, importBatchSchema } from '#lib/write/intake';

let root;
beforeEach(() => (root = mkdtempSync(join(tmpdir(), 'probative-import-'))));
afterEach(() => rmSync(root, { recursive: true }));

function write(files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), content);
  }
}

async function find(names = ['.'], options = {}) {
  const { files, skipped } = await findFiles(
    names.map((name) => join(root, name)),
    options,
  );
  return {
    files,
    sent: files.map(({ file }) => file),
    skipped: skipped.map(({ path }) => relative(root, path)).sort(),
  };
}

async function send(names = ['.']) {
  const [batches, unreadable] = [[], []];
  const options = { recordBytes: 1024 * 1024, onUnreadable: (file) => unreadable.push(file) };
  for await (const batch of importBatches((await find(names)).files, options)) batches.push(batch);
  for (const batch of batches) importBatchSchema.parse(batch);
  return { batches, unreadable, parts: batches.flatMap(({ files }) => files) };
}

const report = '{"scenario":1,"pass":true}';

describe('finding files', () => {
  test('damaged evidence is sent under any name, and other damaged JSON is not', async () => {
    write({
      'c/summary.json': '{"campaign_id": "c", "release": "v1", "overall_pass": fa',
      'c/pay.json': '{"scenario": "pay", "pass": false,}',
      'c/scenario-tls1.3.json': '',
      'c/a2a-summary.json': '',
      'c/tsconfig.json': '{"strict": true,}',
    });
    const { sent, skipped } = await find();
    expect([sent.length, skipped]).toEqual([4, ['c/tsconfig.json']]);
  });

  test('a campaign goes in a fixed order, originals before copies and the summary last', async () => {
    const order = [
      'campaign.meta.json',
      'scenario-2.json',
      'scenario-10.json',
      'scenario-2 (1).json',
      'logs/phase2/turn-1.json',
      'phase3-A-cold-run1.json',
      'audit/node-1.jsonl',
      'extra.ndjson',
      'a2a-summary.json',
    ].map((name) => `c/${name}`);
    write(Object.fromEntries(order.map((name) => [`above/${name}`, report])));
    expect((await find()).sent).toEqual(order);
    expect((await find(order.map((name) => `above/${name}`).reverse())).sent).toEqual(order);
  });

  test('the campaign is the first usable id in its folder, or else the name of the folder', async () => {
    write({
      'one/a2a-summary.json': '{"campaign_id":"r<hidden>"}',
      'one/campaign.meta.json': gzipSync('{"campaign_id":"from-meta"}'),
      'one/audit/node-1.audit.jsonl': 'x',
      'one/logs/phase2/turn-1.json': '{}',
      'two copy/scenario-1.json': '',
      'loose/turns.ndjson': '{"turn_id":"t"}',
    });
    const names = ['loose', 'one/audit/node-1.audit.jsonl', 'one/logs', 'two copy'];
    const campaigns = async (options) => (await find(names, options)).files.map(({ campaign }) => campaign);
    expect(await campaigns({})).toEqual([undefined, 'from-meta', 'from-meta', 'two']);
    expect(await campaigns({ campaign: 'mine' })).toEqual(['mine', 'mine', 'mine', 'mine']);
  });

  test('by-products are skipped even when named, and other files are sent when named', async () => {
    const byProducts = ['c/baselines/node-1.json', 'c/f3-peer-a2a.json', 'c/index.html', 'c/scenario-1.log'];
    const others = ['c/ci.yml', 'c/notes.txt', 'c/package.json'];
    write(
      Object.fromEntries([...byProducts.map((name) => [name, report]), ...others.map((name) => [name, '{"a":1}'])]),
    );
    expect(await find()).toMatchObject({ sent: [], skipped: [...byProducts, ...others].sort() });
    expect(await find([...byProducts, ...others])).toMatchObject({ sent: others, skipped: byProducts });
  });

  test('hidden folders, packages, broken links and empty files are listed, and a loop is walked once', async () => {
    write({
      'c/scenario-1.json': '',
      'c/campaign.meta.json': '\n',
      'c/._scenario-1.json': '',
      '.git/scenario-1.json': '',
      'node_modules/scenario-1.json': '',
    });
    symlinkSync(root, join(root, 'c/loop'));
    symlinkSync(join(root, 'gone'), join(root, 'link'));
    expect(await find(['.', 'c', 'c/scenario-1.json'])).toMatchObject({
      sent: ['c/scenario-1.json'],
      skipped: ['.git', 'c/._scenario-1.json', 'c/campaign.meta.json', 'link', 'node_modules'],
    });
  });

  test('a copy of an audit log is skipped within its campaign only', async () => {
    write({
      'c/audit/node-1.audit.jsonl': 'x\n',
      'c/audit/bak.jsonl': 'x\r\n',
      'c/audit/node-2.audit.jsonl': 'y',
      'd/audit/bak.jsonl': 'x\n',
    });
    expect((await find()).skipped).toEqual(['c/audit/bak.jsonl']);
  });

  test("a release's summary keeps the folders that name it", async () => {
    write({ 'releases/v1/summary.json': '{"verdict":"PASS"}' });
    expect((await find()).sent).toEqual(['releases/v1/summary.json']);
  });

  test('a path that does not exist is an error', async () => {
    await expect(find(['nowhere'])).rejects.toMatchObject({
      code: 'NOT_FOUND',
      message: expect.stringContaining('nowhere'),
    });
  });
});

describe('batches', () => {
  test('small files share one, and a large file spans several', async () => {
    const large = `${JSON.stringify({ scenario: 1, note: 'x'.repeat(1000) })}\n`.repeat(6000);
    write({ 'c/scenario-1.json': report, 'c/scenario-2.json': '', 'c/large.ndjson': large });
    const { batches, parts } = await send();
    expect(batches.map(({ files }) => files.length)).toEqual([3, 1, 1]);
    expect(Math.max(...batches.map((batch) => JSON.stringify(batch).length))).toBeLessThan(4.1 * 1024 * 1024);
    expect(parts.slice(2).flatMap(({ records }) => records.map(({ line }) => line))).toEqual(
      Array.from({ length: 6000 }, (_, at) => at + 1),
    );
    expect(parts.at(-1)).toMatchObject({ file: 'c/large.ndjson', campaign: 'c', fileSha256: sha256Hex(large) });
  });

  test('a damaged file is reported, none of it is sent, and the rest is', async () => {
    write({
      'c/all.ndjson.gz': gzipSync(report).subarray(0, -3),
      'c/p.yaml': 'kind: probative.profile\nkind: x',
      'c/a2a-summary.json': '{}',
    });
    const { parts, unreadable } = await send();
    expect(parts.map(({ file }) => file)).toEqual(['c/a2a-summary.json']);
    expect(unreadable.map(({ reason }) => reason).sort()).toEqual([
      expect.stringMatching(/gzip/),
      expect.stringMatching(/YAML at line 2/),
    ]);
  });

  test('YAML is sent as JSON', async () => {
    write({ 'p/profile.yaml': '\uFEFFkind: probative.profile\r\nrelease: v1\r\n' });
    const { parts } = await send();
    expect(atob(parts[0].records[0].data)).toBe('{"kind":"probative.profile","release":"v1"}');
  });

  test('a pipe is read once, and still has a digest', async () => {
    execFileSync('mkfifo', [join(root, 'pipe')]);
    const [{ parts }] = await Promise.all([send(['pipe']), writeFile(join(root, 'pipe'), report)]);
    expect(parts).toMatchObject([{ file: 'stdin', fileSha256: sha256Hex(report), records: [{ data: btoa(report) }] }]);
  });
});
