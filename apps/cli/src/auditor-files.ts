import { ProbativeError } from '#lib/domain/events';
import { ProofError } from '#lib/domain/proofs';
import { readTextFile } from '#lib/write/intake';

/** A fault in a file of keys or pins is the user's to mend, and says nothing of any ledger. */
export async function readAuditorFile<Value>(
  path: string,
  parse: (text: string) => Value,
  remedy: string,
): Promise<Value> {
  const text = await readTextFile(path);
  try {
    return parse(text);
  } catch (error) {
    if (!(error instanceof ProofError)) throw error;
    throw new ProbativeError('BAD_INPUT', `Cannot use ${path}: ${error.message}. ${remedy}`);
  }
}

export const KEYS_REMEDY = '`probative keys public` prints the right form.';
