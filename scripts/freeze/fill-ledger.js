import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { cpSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { ROOT } from '../lib/lifecycle.js';
import { eraseAndHold } from './oversight.js';

const SUITE = [
  {
    test_id: 'silence',
    nhid_test_ref: 'EDGE',
    http_request: {
      method: 'POST',
      path: '/voice/process',
      content_type: 'application/x-www-form-urlencoded',
      body: { CallSid: 'CA1' },
    },
    expected_event_written: true,
    expected_policy_action: 'DISCLOSE_IDENTITY',
    expected_violations: [{ rule_id: 'IDG-01', severity: 'critical' }],
  },
];

async function decideLive(product) {
  const decide = (request_id, fields) =>
    product.post('/v1/decisions', { session_id: 'synthetic-live', request_id, speaker: 'agent', ...fields });
  await decide('1', { text: 'Hello, I am an automated system.' });
  await decide('2', { speaker: 'caller', text: 'Put me through to a person.', policy_version: 'strict-payer-v1' });
}

async function measure(product) {
  writeFileSync(join(product.cwd, 'suite.json'), JSON.stringify(SUITE));
  cpSync(join(ROOT, 'examples/calls/csv'), join(product.cwd, 'labelled'), { recursive: true });
  await product.run(['conformance', 'suite.json']);
  await product.run(['evaluate', 'labelled']);
}

async function correct(product) {
  const why = ['--reason', 'A synthetic correction', '--author', 'release team'];
  const { conflicts } = await product.server.ask(
    '{ conflicts(stream: "campaign/synthetic-rc1") { nodes { id conflictsWith { id } } } }',
  );
  const [{ id, conflictsWith }] = conflicts.nodes;
  await product.run(['supersede', '--event', conflictsWith.id, '--by', id, ...why]);
  const { eventId } = await product.json(['retract', '--campaign', 'synthetic-rc1', ...why]);
  await product.run(['retract', '--event', eventId, ...why]);
  await product.run(['supersede', '--campaign', 'synthetic-rc0', '--by', 'synthetic-rc1', ...why]);
}

async function triageAndSync(product) {
  const { findings } = await product.server.ask('{ findings(source: SESSIONS) { nodes { fingerprint } } }');
  const [first, second] = findings.nodes.map(({ fingerprint }) => fingerprint);
  await product.run(['findings', 'triage', first, '--as', 'carry-forward-patch', '--reason', 'A synthetic class']);
  await product.run(['findings', 'triage', second, '--resolve', '--reason', 'A synthetic fix']);
  await product.run(['findings', 'sync']);
}

/** A webhook that takes whatever it is sent, and the settings that route findings to it. */
async function startWebhook(work) {
  const receiver = createServer((_, response) => response.writeHead(204).end());
  await once(receiver.listen(0, '127.0.0.1').unref(), 'listening');
  const routing = {
    trackers: { hook: { kind: 'webhook', url: `http://127.0.0.1:${receiver.address().port}/`, secretEnv: 'SECRET' } },
    routes: [
      { name: 'patch', match: { class: 'CARRY_FORWARD_PATCH' }, tracker: 'hook' },
      { name: 'calls', tracker: 'hook', announceCalls: true, maxNewPerDay: 0, start: '2000-01-01' },
    ],
  };
  const file = join(work, 'trackers.json');
  writeFileSync(file, JSON.stringify(routing));
  return { PROBATIVE_TRACKERS_FILE: file, SECRET: `whsec_${randomBytes(32).toString('base64')}` };
}

/** Stores every kind of evidence, and every outcome that leaves one. Resolves to checkpoints from part of the way. */
export async function fillLedger(product, imports, work) {
  await product.run(['resume', '--force', '--origin', 'example.org/frozen', '--reason', 'A synthetic restore']);
  // The low limit keeps the oversized record small.
  await product.start({ ...(await startWebhook(work)), PROBATIVE_MAX_RECORD_BYTES: '8192' });
  for (const { args, code } of imports) await product.run(args, code);
  const checkpoints = await product.run(['checkpoint']);
  await product.post('/v1/evidence?wait=true', { long: 'x'.repeat(8192) }, 422);
  await decideLive(product);
  await measure(product);
  await correct(product);
  await eraseAndHold(product);
  await triageAndSync(product);
  await product.stop();
  return checkpoints;
}
