import { uniqBy } from 'es-toolkit';
import { countOf, ProbativeError } from '#lib/domain/events';
import { parseNamedKeys, parseVerifierKeys, rawKey, type NamedKey } from '#lib/domain/proofs';
import { openPinned, type Trusted } from '#lib/domain/verifier';
import { readCallIds } from '#lib/write/intake';
import { KEYS_REMEDY, readAuditorFile } from '../auditor-files.js';

export interface TrustedFiles {
  key?: string;
  since?: string;
  witness?: string[];
  quorum?: number;
  expect?: string;
}

const PINS_REMEDY =
  'It must hold what `probative checkpoint` printed, and --key the key of that time. Nothing was verified.';

/** A cosignature does not sign its witness's name, so one key under two names must count once. */
async function readWitnesses(paths: string[]): Promise<NamedKey[]> {
  const files = paths.map((path) =>
    readAuditorFile(path, (text) => parseNamedKeys(text, 'witness'), '`probative witness` prints the right form.'),
  );
  return uniqBy((await Promise.all(files)).flat(), ({ key }) => rawKey(key).toString('hex'));
}

/** Reads the auditor's own files before the bundle, so that no fault in them is laid at its door. */
export async function readTrusted({ key, since, witness, quorum, expect }: TrustedFiles): Promise<Trusted> {
  if (key === undefined)
    throw new ProbativeError(
      'BAD_INPUT',
      "Nothing was verified: pass --key with the operator's public key. A bundle cannot vouch for itself.",
    );
  const keys = await readAuditorFile(key, parseVerifierKeys, KEYS_REMEDY);
  const pins = since === undefined ? [] : await readAuditorFile(since, (text) => openPinned(text, keys), PINS_REMEDY);
  const witnesses = witness && (await readWitnesses(witness));
  const given = witnesses?.length ?? 0;
  if ((quorum ?? 0) > given)
    throw new ProbativeError(
      'BAD_INPUT',
      `--quorum is over the ${countOf(given, 'different key')} given with --witness.`,
    );
  return { keys, pins, witnesses, quorum, callIds: expect === undefined ? undefined : await readCallIds(expect) };
}
