import { execFileSync } from 'node:child_process';
import { copyFileSync, readdirSync, readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { masterAfter, writeMasterKeys } from '#lib/write/ledger';
import { findPostgres } from '../../scripts/services/postgres-install.js';
import { sampleOf } from './platforms.js';

/** In all speech that is to be erased, and in nothing else. */
export const MARKER = 'quillwort';
/** In the speech that must stay. */
export const KEPT = 'bladderwort';

export const aCall = (id, word, fields = {}) => ({
  id,
  actor_id: 'acme',
  started_at: '2026-05-03T10:00:00Z',
  turns: [
    { speaker: 'agent', text: `This is about your ${word}. What is your date of birth?` },
    { speaker: 'caller', text: `I want to speak to a human about my ${word}.` },
  ],
  ...fields,
});

export const masterFileOf = ({ env }) => env.PROBATIVE_SPEECH_KEY_FILE ?? join(env.PROBATIVE_DATA_DIR, 'speech.key');

/** Gives a store a master key, unless it is embedded and makes its own. */
export function sealing(store) {
  if (store.mode === 'embedded') return store;
  store.env.PROBATIVE_SPEECH_KEY_FILE = join(store.folder, 'speech.key');
  writeMasterKeys(masterFileOf(store), [masterAfter(undefined)]);
  return store;
}

export function copyOfMaster(store) {
  const copy = join(store.folder, `copy-${readdirSync(store.folder).length}.key`);
  copyFileSync(masterFileOf(store), copy);
  return copy;
}

/** Sends the marker by every way but the inbox, all under one subject. Gives the sessions, and the id of a rejection that names none. */
export async function sendMarked(server) {
  const subject_ref = 'member-4411';
  const said = `My ${MARKER} hurts.`;
  const turn = { session_id: 'live', speaker: 'agent', actor_id: 'acme', text: said, subject_ref };
  await server.post('/v1/decisions', { ...turn, request_id: '1', identity_assertion_text: said });
  await server.post('/v1/decisions', { ...turn, request_id: '2' });
  await server.post(
    '/voice/process',
    String(new URLSearchParams({ CallSid: 'voice', SpeechResult: said, subject_ref })),
  );
  const { call } = sampleOf('retell');
  const transcript = [{ role: 'agent', content: said, words: [] }];
  const hooked = {
    ...call,
    call_id: 'hook',
    metadata: { subject_ref },
    transcript_object: transcript,
    transcript_with_tool_calls: transcript,
  };
  await server.post('/v1/calls/retell?wait=true', { event: 'call_ended', call: hooked });
  await server.post(
    '/v1/evidence?wait=true',
    `call_id,speaker,text,Subject Ref\nsheet,agent,${said},${subject_ref}\n`,
    {
      'content-type': 'text/csv',
    },
  );
  await server.send([
    aCall('call', MARKER, { subject_ref }),
    aCall('call', `other ${MARKER}`),
    aCall('invalid', MARKER, { started_at: MARKER, subject_ref }),
    {
      session_id: 'recorded',
      subject_ref,
      event_type: 'POLICY',
      input_payload: { speech_text: said },
      policy_decision: { action: 'CONTINUE_AI', reason_code: 'OK', policy_version: 'nhid-clinical-v1.3' },
      boundary_violations: [{ rule_id: 'IDG-01', severity: 'major', description: said }],
    },
  ]);
  await server.send(`{"note": "${said}"}`);
  await server.ask(
    `mutation { reviewCall(sessionId: "call", kind: DISPUTE, control: "IDG-01", reason: "${said}") { at } }`,
  );
  await server.ask(`mutation { retract(session: "voice", reason: "${said}") { at } }`);
  const { rejections } = await server.ask('{ rejections(stream: "rejections") { nodes { id } } }');
  const sessions = ['call', 'hook', 'invalid', 'live', 'recorded', 'sheet', 'voice'];
  return { subject: subject_ref, sessions, stray: rejections.nodes[0].id };
}

/** All that erasing must leave as it was. */
export const figuresOf = (server) =>
  server.ask(`{
    sessions { nodes { id beganAt standing coverage violatedControls reviewedControls turnCount actors disclosure { how }
      humanRequests { outcome } reviews { kind control status } rejectionIds conflictIds
      turns { nodes { number at speaker action reasonCode coverage violations { control severity description disputed } fhirBundle } } } }
    callRates(byActor: true) { nodes { actor judged violated violatedAsReviewed notFullyRead rejected withdrawn } }
    policyDistribution { nodes { turns violations { control count } } }
    findings { nodes { fingerprint title status firstSeenAt occurrences { nodes { at sessionId message eventIds } } } } }`);

export async function textOf(server, id) {
  const { session } = await server.ask(`{ session(id: "${id}") { turns { nodes { text { value } } } } }`);
  return session.turns.nodes.map(({ text }) => text?.value ?? null);
}

/** As text, and in the hex that a dump gives bytes in. */
export const holds = (bytes, word) => [word, Buffer.from(word).toString('hex')].some((form) => bytes.includes(form));

/** The copy beside the server has its version. With no server on this machine, the PATH decides. */
export function postgresTool(name, ...args) {
  const folder = findPostgres();
  const program = folder ? join(realpathSync(join(folder, 'initdb')), '..', name) : name;
  return execFileSync(program, args, { maxBuffer: 1 << 28 });
}

/** A dump, or every file of an embedded store. */
export function storedBytes({ env }) {
  if (env.DATABASE_URL) return postgresTool('pg_dump', env.DATABASE_URL);
  const entries = readdirSync(env.PROBATIVE_DATA_DIR, { recursive: true, withFileTypes: true });
  return Buffer.concat(
    entries.filter((entry) => entry.isFile()).map((entry) => readFileSync(join(entry.parentPath, entry.name))),
  );
}
