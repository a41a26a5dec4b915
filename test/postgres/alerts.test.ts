import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parse, stringify } from 'yaml';
import { startServer } from '../support/server.js';

const FILE = resolve('monitoring/alerts.yml');
const { rules } = parse(readFileSync(FILE, 'utf8')).groups[0];

function promtool(args, input = undefined) {
  const { status, stdout, stderr, error } = spawnSync('promtool', args, { input, encoding: 'utf8' });
  expect([status, error?.message ?? (status === 0 ? '' : stdout + stderr)]).toEqual([0, '']);
}

/** An hour of a busy process that is well, one sample a minute. */
const HEALTHY = {
  'up{}': '1x60',
  'probative_ledger_halted{}': '0x60',
  'probative_lag_events{shard="0"}': '30 5 80 0 12 '.repeat(12).trim(),
  'probative_read_model_stuck{model="sessions"}': '0x60',
  'probative_read_model_behind_events{model="sessions"}': '300x60',
  'probative_http_requests_total{route="/graphql",status="200"}': '0+100x60',
  'probative_http_requests_total{route="/graphql",status="503"}': '0+1x60',
  'probative_http_request_duration_seconds_bucket{route="/v1/decisions",le="0.25"}': '0+99x60',
  'probative_http_request_duration_seconds_bucket{route="/v1/decisions",le="1"}': '0+100x60',
  'probative_http_request_duration_seconds_bucket{route="/v1/decisions",le="+Inf"}': '0+100x60',
  'probative_witness_behind_seconds{witness="w"}': '50x60',
  'probative_sender_missing_records{sender="s"}': '0x45 3x15',
  'probative_sender_reused_numbers{sender="s"}': '2x60',
  'probative_rejections_total{}': '7x60',
  'probative_conflicts_total{}': '0x60',
  'probative_webhook_refusals_total{platform="vapi"}': '0x50 1x10',
};

/** The alert, or none, that follows when the first series with such a name has other values. */
const CASES = [
  [null, 'up', '1x60'],
  [null, 'lag_events', '90000-1000x60'],
  ['ProbativeDown', 'up', '1x50 0x10'],
  ['ProbativeStoreUnreadable', 'lag_events', '0x50 stale'],
  ['ProbativeStoreUnreadable', 'read_model_stuck', '0x50 stale'],
  ['ProbativeLedgerHalted', 'halted', '0x50 1x10'],
  ['ProbativeRequestsFailing', 'status="503"', '0+20x60'],
  ['ProbativeProjectorsBehind', 'lag_events', '0+500x60'],
  ['ProbativeProjectorsBehind', 'lag_events', '0x30 1x30'],
  ['ProbativeReadModelStuck', 'read_model_stuck', '0x50 1x10'],
  ['ProbativeReadModelBehind', 'read_model_behind', '0+1000x60'],
  ['ProbativeDecisionsSlow', 'le="0.25"', '0+50x60'],
  ['ProbativeWitnessBehind', 'witness_behind', '0+60x60'],
  ['ProbativeRecordsMissing', 'missing_records', '3x60'],
  ['ProbativeNumbersReused', 'reused_numbers', '2x50 3x10'],
  ['ProbativeEvidenceRefused', 'conflicts_total', '0x50 1x10'],
  ['ProbativeWebhooksRefused', 'webhook_refusals', '0+2x60'],
];

function testOf([alert, part, values]) {
  const changed = Object.keys(HEALTHY).find((series) => series.includes(part));
  return {
    name: `${part} at ${values}`,
    interval: '1m',
    input_series: Object.entries({ ...HEALTHY, [changed]: values }).map(([series, own]) => ({
      series: series.replace('{', '{job="probative",instance="one",'),
      values: own,
    })),
    promql_expr_test: [
      {
        expr: 'count by (alertname) (ALERTS{alertstate="firing"})',
        eval_time: '58m',
        exp_samples: alert ? [{ labels: `{alertname="${alert}"}`, value: 1 }] : [],
      },
    ],
  };
}

test('promtool takes the rules, and each fires alone on its own fault', () => {
  promtool(['check', 'rules', FILE]);
  expect(new Set(CASES.flatMap(([alert]) => alert ?? []))).toEqual(new Set(rules.map(({ alert }) => alert)));
  const folder = mkdtempSync(join(tmpdir(), 'probative-alerts-'));
  try {
    writeFileSync(join(folder, 'test.yml'), stringify({ rule_files: [FILE], tests: CASES.map(testOf) }));
    promtool(['test', 'rules', join(folder, 'test.yml')]);
  } finally {
    rmSync(folder, { recursive: true });
  }
});

test('they read only metrics that a server has', async () => {
  const server = await startServer();
  const scraped = await (await fetch(`${server.url}/metrics`)).text().finally(() => server.stop());
  promtool(['check', 'metrics'], scraped);
  const read = rules.flatMap(({ expr }) => expr.replaceAll('_bucket', '').match(/probative_\w+/g) ?? []);
  expect(read.filter((name) => !scraped.includes(`# TYPE ${name} `))).toEqual([]);
});

test('the operations page says what to do about each', () => {
  const rows = readFileSync('docs/operations.md', 'utf8').match(/(?<=^\| `)Probative\w+/gm);
  expect(rows).toEqual(rules.map(({ alert }) => alert));
});
