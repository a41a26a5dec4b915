import { verify } from 'node:crypto';
import { uniq } from 'es-toolkit';
import { areConsistent, logName, parseCheckpoint, type Checkpoint, type TreeHead } from './checkpoint.js';
import { checkSignatures, parseNote, signatureLine, type Note } from './note.js';
import { ProofError } from './proof-error.js';
import { HASH_BYTES, rootOf } from './tree.js';
import { noteKeyId, strictBase64, type NamedKey } from './verifier-key.js';

// C2SP tlog-witness.

export const ADD_CHECKPOINT = '/add-checkpoint';
export const SIZE_TYPE = 'text/x.tlog.size';
/** Of a request or a reply. It leaves room for post-quantum signatures, of 3 KiB each. */
export const MAX_WITNESS_BYTES = 64 * 1024;

const MAX_PROOF_LINES = 63;

export interface WitnessRequest {
  oldSize: number;
  proof: Buffer[];
  note: string;
}

export function formatWitnessRequest({ oldSize, proof, note }: WitnessRequest): string {
  return [`old ${oldSize}`, ...proof.map((hash) => hash.toString('base64')), '', note].join('\n');
}

function parseWitnessRequest(body: string): WitnessRequest {
  const end = body.indexOf('\n\n');
  const [first = '', ...lines] = body.slice(0, Math.max(end, 0)).split('\n');
  const oldSize = /^old (0|[1-9]\d{0,14})$/.exec(first)?.[1];
  if (oldSize === undefined) throw new ProofError('it must begin with "old SIZE", a proof and an empty line');
  if (lines.length > MAX_PROOF_LINES) throw new ProofError(`it has more than ${MAX_PROOF_LINES} lines of proof`);
  const proof = lines.map((line, i) => {
    const hash = strictBase64(line);
    if (hash?.length !== HASH_BYTES) throw new ProofError(`line ${i + 2} is not a hash in base64`);
    return hash;
  });
  return { oldSize: Number(oldSize), proof, note: body.slice(end + 2) };
}

/** A checkpoint that its log has signed. */
export interface Offered {
  checkpoint: Checkpoint;
  text: string;
  note: string;
}

export type WitnessVerdict =
  | { status: 200; offered: Offered }
  | { status: 400 | 403 | 404; message: string }
  | { status: 409; size: number }
  | { status: 422; message: string; offered: Offered };

function faultOf(check: () => void): string | null {
  try {
    check();
    return null;
  } catch (error) {
    if (error instanceof ProofError) return error.message;
    throw error;
  }
}

/** A key that is named for an origin covers all its shards. */
function keysOf({ text }: Note, logKeys: NamedKey[]): NamedKey[] {
  const [log = ''] = text.split('\n', 1);
  return logKeys.filter(({ name }) => name === log || name === log.replace(/\/\d{1,3}$/, ''));
}

/** Anyone can add lines to a signed note, so only the log's own are kept. */
function ownNote({ text, signatures }: Note, checkpoint: Checkpoint, keys: NamedKey[]): string {
  const own = signatures.filter(
    ({ name, keyId, signature }) =>
      [checkpoint.origin, logName(checkpoint)].includes(name) &&
      keys.some(({ key }) => noteKeyId(name, key).equals(keyId) && verify(null, Buffer.from(text), key, signature)),
  );
  return `${text}\n${uniq(own.map(signatureLine)).join('')}`;
}

function judge(body: string, logKeys: NamedKey[], lastOf: (log: string) => TreeHead | undefined): WitnessVerdict {
  const { oldSize, proof, note } = parseWitnessRequest(body);
  const parsed = parseNote(note);
  const keys = keysOf(parsed, logKeys);
  if (keys.length === 0) return { status: 404, message: 'This witness has no key for that origin.' };
  const unsigned = faultOf(() => checkSignatures(parsed, keys));
  if (unsigned !== null) return { status: 403, message: `The checkpoint is refused: ${unsigned}.` };

  const checkpoint = parseCheckpoint(parsed.text);
  if (oldSize > checkpoint.size) return { status: 400, message: "The old size is above the checkpoint's." };
  const last = lastOf(logName(checkpoint)) ?? { size: 0, root: rootOf([]) };
  if (oldSize !== last.size) return { status: 409, size: last.size };
  const offered = { checkpoint, text: parsed.text, note: ownNote(parsed, checkpoint, keys) };
  if (areConsistent(last, checkpoint, proof)) return { status: 200, offered };
  const message = `The checkpoint of size ${checkpoint.size} was not shown to extend that of size ${last.size}.`;
  return { status: 422, message, offered };
}

/** What a witness must answer, given the last checkpoint that it cosigned of each log. */
export const judgeWitnessRequest: typeof judge = (...request) => {
  try {
    return judge(...request);
  } catch (error) {
    if (error instanceof ProofError) return { status: 400, message: `The request is malformed: ${error.message}.` };
    throw error;
  }
};
