import { Metrics } from '../src/metrics.js';

const withLag = (lag) => ({
  lag,
  halted: lag.then(() => false),
  witnesses: lag.then(() => []),
  senders: lag.then(() => []),
});

test('a lag that cannot be read is absent, not the last one seen', async () => {
  const metrics = new Metrics();
  expect(await metrics.render(withLag(Promise.resolve([0, 12])))).toContain('probative_lag_events{shard="1"} 12');
  expect(await metrics.render(withLag(Promise.reject(new Error('away'))))).not.toMatch(
    /^probative_(lag_events|ledger_halted)/m,
  );
});

test('event types make a bounded number of series', async () => {
  const metrics = new Metrics();
  metrics.countRecorded(new Map(Array.from({ length: 100 }, (_, i) => [{ type: `t${i}` }, { status: 'accepted' }])));
  expect(await metrics.render(withLag(Promise.resolve([])))).toContain(
    'probative_events_total{type="other",outcome="accepted"} 36',
  );
});
