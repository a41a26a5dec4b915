import { mkdir, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { messageOf, ProbativeError } from '#lib/domain/events';

export async function saveFile(path: string, content: string, mode?: number): Promise<void> {
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, content, { mode });
  } catch (error) {
    throw new ProbativeError('BAD_INPUT', `Cannot write ${path}: ${messageOf(error)}.`);
  }
}
