import { WitnessedTimes } from '../src/verify/witnessed-times.js';

const at = (seconds) => new Date(Date.UTC(2026, 4, 1) + seconds * 1000).toISOString();

/** Each is when it claims to have been received, and when it was witnessed. */
function timesOf(rules, evidence) {
  const times = new WitnessedTimes({ timeOf: ({ seen }) => at(seen), shortfall: null, quorum: 1, accounts: [] });
  for (const [stream, [claimed, seen]] of Object.entries({ 'release/r': rules, 'campaign/c': evidence }))
    times.add({ seen, leaf: { id: stream, stream, type: 'any', receivedAt: at(claimed) } });
  return times.finish([{ subject: 'r', ruleEvents: ['release/r'], streams: ['campaign/c'] }]);
}

test.each([
  ['BEFORE', [0, 1], [5, 6], 0],
  ['AFTER', [5, 6], [0, 6], 0],
  // One round, in which the rules' shard was answered last.
  ['NOT_SHOWN', [0, 7], [5, 6], 0],
  ['NOT_SHOWN', [0, 1], [9000, 6], 1],
  ['AFTER', [20, 21], [9000, 6], 1],
])('%s: rules %j, evidence %j', (value, rules, evidence, postdatedCount) =>
  expect(timesOf(rules, evidence)).toMatchObject({ rules: [{ value }], postdatedCount }),
);
