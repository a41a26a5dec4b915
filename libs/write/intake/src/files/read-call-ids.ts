import { messageOf, ProbativeError } from '#lib/domain/events';
import { callIdsIn } from '#lib/write/formats';
import { readTextFile } from './read-text-file.js';

export async function readCallIds(path: string): Promise<string[]> {
  const text = await readTextFile(path);
  try {
    return callIdsIn(text);
  } catch (error) {
    throw new ProbativeError('BAD_INPUT', `Cannot use ${path}: ${messageOf(error)}.`);
  }
}
