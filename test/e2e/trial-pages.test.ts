import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { range } from 'es-toolkit';
import { REPORT_LIMITS } from '#lib/domain/pages';
import { exportOf, textAt } from '../support/bundle.js';
import { startServer } from '../support/server.js';

const MARKUP = `<img src=x onerror=alert(1)></td>"'&amp;`;

let server, empty;

const address = (path, query = {}) => `${path}?${new URLSearchParams(query)}`;
const decoded = (html) => html.replaceAll('&lt;', '<').replaceAll('&quot;', '"').replaceAll('&amp;', '&');
const wordsOf = (html) => decoded(html.replace(/^[^]*<main[^>]*>|<(?:"[^"]*"|[^">])*>/g, ' ').replace(/\s+/g, ' '));
const linksOf = (html) =>
  [...html.matchAll(/<a href="([^"]*)"[^>]*>([^<]*)/g)].map(([, href, text]) => ({ href: decoded(href), text }));

async function open(path) {
  const response = await fetch(server.url + path);
  const html = await response.text();
  expect([path, response.status]).toEqual([path, 200]);
  const links = linksOf(html);
  return { html, links, text: wordsOf(html), follow: (text) => open(links.find((link) => link.text === text).href) };
}

function run(evaluation, release, trials, closing = {}) {
  const filing = { evaluation, ...(release && { release }) };
  const blocks = range(0, trials.length, 1000).map((from) => trials.slice(from, from + 1000));
  return [
    ...blocks.map((block) => ({ kind: 'probative.trials', ...filing, trials: block })),
    { kind: 'probative.evaluation', ...filing, finished: true, ...closing },
  ];
}

async function send(...records) {
  expect((await server.send(records.flat())).problems).toEqual([]);
}

const CELL = { suite: 'math', subject: 'model' };
const sums = (passes) =>
  range(30).map((i) => ({
    ...CELL,
    task: `t${String(i).padStart(2, '0')}`,
    scores: { pass: passes(i), ms: 100 + i * (passes(i) ? 1 : 50) },
    reason: passes(i) ? null : `Wrong answer ${i}.`,
  }));

const hostile = (pass) =>
  [1, 2].map((n) => ({
    suite: MARKUP,
    subject: MARKUP,
    task: MARKUP,
    repeat: `${MARKUP}${n}`,
    cluster: MARKUP,
    tags: [MARKUP],
    scores: { [MARKUP]: pass },
    reason: n === 1 ? `why ${MARKUP}` : `first\n</pre></details><script>alert(1)</script>`,
  }));

beforeAll(async () => {
  server = await startServer({ withKeys: true });
  empty = await open('/evaluations');
  const failing = { ...CELL, task: 't29', repeat: 2, status: 'ERRORED', reason: 'Timed out.' };
  const declared = [{ name: 'accuracy', means: 'MEAN', ...CELL, score: 'pass', value: 0.99 }];
  const sources = [{ file: `${MARKUP}.json`, sha256: 'ab'.repeat(32) }];
  const told = { tool: MARKUP, commit: MARKUP, sources, declared: [{ name: MARKUP, value: 1 }] };
  await send(
    run(
      'first',
      'v1',
      sums((i) => i < 3),
      { at: '2026-01-01T00:00:00Z' },
    ),
    run('second', 'v2', [...sums((i) => i > 0), failing], { at: '2026-01-02T00:00:00Z', declared }),
    run(`${MARKUP}1`, `${MARKUP}a`, hostile(1), { ...told, at: '2026-01-03T00:00:00Z' }),
    run(`${MARKUP}2`, `${MARKUP}b`, hostile(0), { ...told, at: '2026-01-04T00:00:00Z' }),
    {
      kind: 'probative.profile',
      release: 'v2',
      checks: [
        { suite: 'math', score: 'pass', notBelow: { release: 'v1' } },
        { suite: 'math', score: 'pass', allPass: true },
        { suite: 'absent', score: 'pass', atLeast: 0.5 },
      ],
    },
    {
      kind: 'probative.profile',
      release: `${MARKUP}b`,
      checks: [{ suite: MARKUP, score: MARKUP, notBelow: { release: `${MARKUP}a` } }],
    },
  );
});
afterAll(() => server?.stop());

test('the list says how to import until an evaluation is stored', async () => {
  expect(empty.text).toContain(`npx probative import --url ${server.url} FOLDER`);
  expect((await open('/evaluations')).text).toMatch(
    /second v2 1 31 declared contradicted, errored trials .* first v1 1 30 none/,
  );
  expect((await open('/')).text).not.toContain('probative import');
});

test("an evaluation gives bounds beside a mean with missing trials, repeats, and the tool's figure beside ours", async () => {
  const { text } = await open('/evaluation?id=second');
  expect(text).toMatch(/pass 0.967 \(0.\d+ to 0.\d+\) bounds 0.95 to 0.967, 1 missing/);
  expect(text).toMatch(/ms [\d.]+ \(.*?\) unbounded, 1 missing/);
  expect(text).toMatch(/pass@2: 1 pass\^2: 0 /);
  expect(text).toMatch(/accuracy of pass math by model 0.99 0.9666667 ✕ NO/);
  expect((await open('/evaluation?id=first')).text).not.toMatch(/bounds|pass@/);
});

test("a cell's tasks are paged, and those that did not pass lead to why and to their events", async () => {
  const all = await open(address('/trials', { evaluation: 'second', ...CELL }));
  expect((await all.follow('Next page')).text).toMatch(/30 tasks , by name; 5 on this page.* t25 .* t29 /);

  const failed = await all.follow('Not passed');
  expect(failed.text).toMatch(/t00 ✕ FAILED .* Wrong answer 0\. t29 ! FLAKY .* ✕ ERRORED event Timed out\./);
  expect(failed.text).not.toContain('t01');
  const event = await failed.follow('event');
  expect(event.links).toContainEqual({ href: '/evaluation?id=second', text: 'second' });
});

test('a comparison plots rates apart from other scores, and leads to the tasks that changed', async () => {
  const page = await open('/comparison?control=v1&treatment=v2');
  expect(page.html.match(/role="img"/g)).toHaveLength(2);
  expect(page.text).toMatch(/pass \+0.867 \+0.\d+ to \+1 HIGHER with 2 caveats 0.1 0.967 30/);
  expect((await page.follow('t00')).text).toContain('Wrong answer 0.');
  expect((await page.follow('fell on 1 task')).text).toMatch(/t00 Control: 1 .* Treatment: 0 .* Wrong answer 0\./);
  expect((await (await page.follow('rose on 27 tasks')).follow('Next page')).text).toMatch(
    /2 on this page.* t28 .* t29 /,
  );
});

test.each([
  [{ control: 'absent' }, '"absent" is no evaluation'],
  [{ score: 'pas' }, 'No trial has the score "pas"'],
  [{ suite: 'maths' }, 'There is no cell of maths'],
])('a bad choice is said beside the form: %j', async (choice, message) => {
  const { html, text } = await open(address('/comparison', { control: 'v1', treatment: 'v2', ...choice }));
  expect(text).toContain(message);
  expect(html).toContain(`value="${Object.values(choice)[0]}"`);
});

test.each([
  ['/evaluation?id=absent', 404],
  ['/trials?evaluation=first&suite=math&subject=absent', 404],
  ['/score?suite=math', 400],
])('%s gives %i', async (path, status) => {
  expect((await fetch(server.url + path)).status).toBe(status);
});

test('a score over releases has a plot and the same figures', async () => {
  const page = await open('/score?suite=math&score=pass');
  expect(page.html).toContain('role="img"');
  expect(page.text).toMatch(/v2 model, 2026-01-02 with 2 caveats 0.967 .* v1 model, 2026-01-01 0.1 /);
  expect((await page.follow('with v1')).text).toContain('second against first');
  expect((await open('/score?suite=absent&score=pass')).text).toContain('No release has trials of this suite');
});

test('a release of trials shows its checks and cells, and no verdict of campaigns', async () => {
  const page = await open('/release?id=v2');
  expect(page.text).toMatch(/✓ PASS pass is not below that of v1.* ✕ FAIL every attempt.* ○ PENDING .* Latest cells/);
  expect((await page.follow('Tasks not passed')).text).toContain('Wrong answer 0.');
  for (const { text } of [page, await open('/release?id=v1')]) expect(text).not.toMatch(/substrate|NHI|campaign/i);
  expect((await open('/')).text).toMatch(/v2 ✕ closed .* 1 ✓ PASS , 1 ✕ FAIL , 1 ○ PENDING 2026-01-02/);
});

test("a finding leads to its occurrence's evaluation", async () => {
  const { links } = await open('/findings?release=v2');
  const finding = await open(links.find(({ href }) => href.startsWith('/findings/')).href);
  expect(finding.links).toContainEqual({ href: '/evaluation?id=second', text: 'second' });
});

test('markup in any name or reason is text on every page that it leads to', async () => {
  const pages = new Map();
  const paths = new Set([address('/release', { id: `${MARKUP}b` }), '/evaluations']);
  for (const path of paths) {
    const { html, text, links } = await open(path);
    expect(html).not.toMatch(/<(img|script)\b| style=/);
    expect(decoded(html)).toContain(MARKUP);
    pages.set(path.split('?')[0], text);
    for (const { href } of links) if (href.includes('onerror') && !/^(#|\/findings)/.test(href)) paths.add(href);
  }
  expect([...pages.keys()].sort().join(' ')).toBe(
    '/changes /comparison /evaluation /evaluations /release /score /trials',
  );
  for (const path of ['/trials', '/changes']) {
    expect(pages.get(path)).toContain(`why ${MARKUP}`);
    expect(pages.get(path)).toContain('<script>alert(1)</script>');
  }
});

test('the pages of 300 cells stay within the cost limit', async () => {
  const trials = (shift) =>
    range(300 * 10).map((i) => ({
      suite: `suite-${Math.floor(i / 10)}`,
      task: 'only',
      repeat: i % 10,
      ...(i % 10 === 9 ? { status: 'ERRORED' } : { scores: { a: (i + shift) % 2, b: 1, c: 0, d: i % 3 } }),
    }));
  await send(run('wide-1', 'w1', trials(0)), run('wide-2', 'w2', trials(1)));
  for (const path of ['/evaluation?id=wide-2', '/release?id=w2'])
    expect((await open(path)).text).toContain('suite-299');
  expect((await open('/comparison?control=w1&treatment=w2&score=a')).text).toContain('40 of 300 effects are drawn');
});

test('a withdrawn evaluation says so, and who withdrew it', async () => {
  await send(
    run(
      'mistaken',
      'v3',
      sums(() => true),
    ),
  );
  await server.ask('mutation { retract(evaluation: "mistaken", reason: "Wrong model.", author: "Ada") { eventId } }');
  expect((await open('/evaluation?id=mistaken')).text).toMatch(
    /does not count: Wrong model\..* The evaluation was retracted .* Ada/,
  );
  expect((await open('/release?id=v3')).text).toMatch(/There is no trial\..* mistaken ✕ does not count/);
});

describe("an export's report", () => {
  test('shows checks and evaluations as the console does, and verifies', async () => {
    const { files, zip } = await exportOf(server, 'release: "v2"');
    const key = join(server.store.folder, 'operator.key');
    writeFileSync(key, await textAt(server, '/v1/signing-keys'));
    const { code, stdout } = await server.cli('verify', zip, '--key', key, '--json');
    expect([code, stdout]).toEqual([0, expect.stringContaining('COMPARED')]);
    const html = files['report.html'];
    expect(wordsOf(html)).toMatch(
      /Release v2 .* ✕ FAIL every attempt.* Evaluation second .* bounds 0.95 to 0.967.* Evaluation first/,
    );
    expect(wordsOf(html)).not.toMatch(/Substrate/);
    expect(linksOf(html).filter(({ href }) => !html.includes(`id="${href.slice(1)}"`))).toEqual([]);
  });

  test('keeps markup as text, and says what it leaves out', async () => {
    const trial = [{ task: 'only', scores: { pass: 1 } }];
    await send(
      ...range(REPORT_LIMITS.evaluations).map((i) => run(`old-${i}`, null, trial, { at: '2025-01-01T00:00:00Z' })),
    );
    const html = (await exportOf(server, 'all: true')).files['report.html'];
    expect(html).not.toMatch(/<(img|script)\b/);
    expect(wordsOf(html)).toContain(`Evaluation ${MARKUP}2`);
    expect(html.match(/<h2><a [^>]*>Evaluation /g)).toHaveLength(REPORT_LIMITS.evaluations);
    expect(wordsOf(html)).toMatch(/shows 30 of 37: the newest.* shows 100 of 300: the first cells/);
    expect((await (await open('/evaluations')).follow('Next page')).text).toContain('old-');
  });
});
