import { readWebhook } from '#lib/write/intake';
import { imported, inFolder, sent } from './trials.js';

const nested = (depth) => '['.repeat(depth) + ']'.repeat(depth);
const zeros = (count) => `[${'0,'.repeat(count - 1)}0]`;
const table = (value) => `{"task":"a","score":1}\n{"task":"b","score":1,"more":${value}}\n`;
const sample = (id, usage) => `{"id":${id},"epoch":1,"scores":{"match":{"value":1}},"model_usage":${usage}}`;
const inspectLog = (...usages) =>
  `{"version":2,"status":"success","eval":{"run_id":"r","task":"quiz","model":"m"},
    "samples":[${usages.map((usage, id) => sample(id, usage))}]}`;
const attributes = (count) => Array.from({ length: count }, (_, i) => `a${i}=""`).join(' ');
const testCase = (name, content) => `<testcase name="${name}">${content}</testcase>`;
const suite = (content) => `<testsuite>${content}</testsuite>`;

const TOO_MUCH_XML = 'over the limit of 100,000 attributes and failures';
const TOO_DEEP = 'the JSON is nested deeper than the limit of 1000 levels';
const TOO_MANY = 'the JSON is over the limit of 1,000,000 values';

test.each([
  ['a deep row', () => table(nested(1000)), `in line 2, ${TOO_DEEP}`],
  ['a row of many values', () => table(zeros(1_000_000)), `in line 2, ${TOO_MANY}`],
  ['a deep sample', () => inspectLog(nested(1000)), TOO_DEEP],
  ['a sample of many values', () => inspectLog(zeros(1_000_000)), TOO_MANY],
  ['a row of empty cells', () => `task,score\na,1${','.repeat(99_999)}\n`, 'line 2 is over the limit of 100,000 cells'],
  ['a tag of many attributes', () => `<testsuite ${attributes(100_001)}></testsuite>`, TOO_MUCH_XML],
  ['a test of many failures', () => suite(testCase('a', '<failure/>'.repeat(100_000))), TOO_MUCH_XML],
  ['a long name', () => suite(testCase('a'.repeat(1_200_000), '')), 'a name is over the limit of 500,000 characters'],
])('%s gives no trials, and the limit is named', async (_name, body, says) => {
  expect(await sent(body())).toMatchObject({ trials: [], faults: [expect.stringContaining(says)] });
});

test.each([
  ['a row at the deepest', () => table(nested(999))],
  ['brackets in text', () => table(`"${nested(2000)}"`)],
  ['samples that are past the limit only together', () => inspectLog(zeros(510_000), zeros(510_000))],
  ['the longest names', () => suite(['a', 'b'].map((end) => testCase(end.padStart(500_000, 'x'), '')).join(''))],
  ['a row with the most cells', () => `task,score\na,1${','.repeat(99_998)}\nb,1\n`],
  [
    'tests that are past the limit only together',
    () => suite(['a', 'b'].map((name) => testCase(name, '<failure/>'.repeat(60_000))).join('')),
  ],
])('%s gives its trials', async (_name, body) => {
  expect(await sent(body())).toMatchObject({ trials: [{}, {}], faults: [] });
});

describe('evidence after lines that are none', () => {
  const log = (lines) => `${'starting\n'.repeat(lines)}{"campaign_id":"c","scenario":"s","pass":true}\n`;

  test('is looked for in a request as far as its rejections may go', async () => {
    const lengths = [];
    for (const lines of [100, 101]) lengths.push((await sent(log(lines), {}, { maxRejections: 100 })).drafts.length);
    expect(lengths).toEqual([101, 1]);
  });

  test('is found anywhere in a file', async () => {
    const { drafts, faults } = await inFolder({ 'run.jsonl': log(5100) }, (folder) => imported(`${folder}/run.jsonl`));
    expect([drafts.length, faults.length]).toEqual([5101, 5100]);
  });
});

test('a long call of too many values is rejected, from a webhook and from a file', async () => {
  const call = `{"message":{"type":"end-of-call-report","call":{"id":"a"},"artifact":{"messages":[],"more":${zeros(1_000_000)}}}}`;
  const [posted] = await readWebhook(Buffer.from(call), 'vapi', {}, { recordBytes: 2 ** 20, jsonDepth: 64 });
  expect(posted.details.fault.message).toContain('over the limit of 1,000,000 values');
  expect((await sent(call)).faults).toEqual([expect.stringContaining('over the limit of 1048576 bytes a record')]);
});
