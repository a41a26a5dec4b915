import { REJECTION } from '#lib/domain/events';
import { DECISION, PLATFORM_NAMES } from '#lib/domain/policy';
import { readBody } from '#lib/write/intake';
import { longRetellCall, sampleOf } from '../../../../test/support/platforms.js';
import { all } from '../../formats/test/support.js';

const LIMITS = { recordBytes: 1024 * 1024, requestBytes: 64 * 1024 * 1024, jsonDepth: 64 };
const read = async (value, hints = {}, limits = {}) =>
  (await all(readBody(Buffer.from(JSON.stringify(value, null, 1)), hints, { ...LIMITS, ...limits }))).flat();
const kindsOf = (drafts) => [...new Set(drafts.map(({ type, stream }) => `${type} ${stream}`))];

test.each(PLATFORM_NAMES)("%s's call is not taken for other evidence", async (name) => {
  const extras = {
    scenario: 'refill',
    session_id: 's',
    event_type: 'done',
    task: 'call',
    score: '1',
    overall_pass: true,
  };
  for (const file of ['call.json', 'v2-call.json'])
    expect(kindsOf(await read({ ...sampleOf(name), ...extras }, { file, aiSpeaker: 'CUSTOMER' }))).toEqual([
      `${DECISION} session/example-${name}`,
    ]);
});

test('long calls in a list are read as under a wider limit, and one that cannot fit is rejected', async () => {
  const wordy = sampleOf('bland');
  wordy.transcripts[0].text = 'word '.repeat(250_000);
  const list = [longRetellCall('one'), wordy, longRetellCall('two')];
  expect(JSON.stringify(list[0]).length).toBeGreaterThan(LIMITS.recordBytes);
  const drafts = await read(list);
  expect(kindsOf(drafts)).toEqual([
    `${DECISION} session/one`,
    `${REJECTION} session/example-bland`,
    `${DECISION} session/two`,
  ]);
  const turns = (each) => each.slice(0, 600).map(({ occurredAt, details }) => [occurredAt, details.sameness]);
  expect(turns(drafts)).toEqual(turns(await read(list[0], {}, { recordBytes: 8 * LIMITS.recordBytes })));
});
