import { createPrivateKey, createPublicKey, generateKeyPairSync, type KeyObject } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Config } from '#lib/platform/config';
import { messageOf, ProbativeError } from '#lib/domain/events';
import { writeDurably } from '#lib/write/ledger';

export interface SigningKeys {
  privateKey: KeyObject;
  /** The current one first, then those that it replaced. */
  publicKeys: KeyObject[];
}

// A new key in place of a mislaid one would sign what no auditor can check.
const WHICH_KEY =
  'If this ledger has signed before, use that key: embedded mode keeps it as signing.key in its data folder. Otherwise `probative keys rotate` creates one.';

export const pemOf = (key: KeyObject): string =>
  key.export({ format: 'pem', type: key.type === 'private' ? 'pkcs8' : 'spki' }).toString();

export function signingKeyPath({ signingKeyFile, mode, dataDir }: Config): string {
  if (signingKeyFile !== undefined) return signingKeyFile;
  if (mode === 'embedded') return join(dataDir, 'signing.key');
  throw new ProbativeError(
    'MISCONFIGURED',
    `There is no signing key. Set PROBATIVE_SIGNING_KEY_FILE for the API service. ${WHICH_KEY}`,
  );
}

/** The file holds the private key as PEM, then the public halves of the keys before it. */
function readKeys(path: string): SigningKeys {
  try {
    const blocks = readFileSync(path, 'utf8').match(/-----BEGIN [A-Z ]+-----[\w\s+/=]+-----END [A-Z ]+-----/g) ?? [];
    const publicKeys = blocks.map((block) => createPublicKey(block));
    if (!blocks[0]?.includes('PRIVATE') || publicKeys.some((key) => key.asymmetricKeyType !== 'ed25519')) {
      throw new Error('it must start with an Ed25519 private key in PEM');
    }
    return { privateKey: createPrivateKey(blocks[0]), publicKeys };
  } catch (cause) {
    throw new ProbativeError(
      'MISCONFIGURED',
      `Cannot use the signing key file: ${messageOf(cause)}. Check PROBATIVE_SIGNING_KEY_FILE. ${WHICH_KEY}`,
      { cause },
    );
  }
}

/** Creates the file, or puts a new key in it. The old private key is dropped, and its public half is kept. */
export function rotateSigningKey(path: string): SigningKeys {
  const earlier = existsSync(path) ? readKeys(path).publicKeys : [];
  const { privateKey } = generateKeyPairSync('ed25519');
  writeDurably(path, [privateKey, ...earlier].map(pemOf).join(''));
  return readKeys(path);
}

/** Read at each use, so that a rotation needs no restart. Only embedded mode makes its own. */
export function loadSigningKeys(config: Config): SigningKeys {
  const path = signingKeyPath(config);
  return config.signingKeyFile === undefined && !existsSync(path) ? rotateSigningKey(path) : readKeys(path);
}
