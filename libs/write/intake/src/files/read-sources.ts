import { groupBy } from '#lib/domain/events';
import type { EvaluationRecord, Reading } from '#lib/domain/trials';
import { sourceDigest, UNNAMED, type ResultInput } from '#lib/write/formats';
import { contentOfInput, isResultFile } from '../read-input.js';
import { findFiles } from './find-files.js';
import { PEEK_LIMITS } from './first-records.js';
import { openInput } from './open-file.js';

const OPTIONS = { recordBytes: PEEK_LIMITS.recordBytes };

/** Some formats take a subject or a suite from a file's name, so the files get the names that they had. */
async function asStored(input: ResultInput, { sources = [] }: EvaluationRecord): Promise<ResultInput | null> {
  const [main, ...others] = sources;
  const byDigest = new Map<string, ResultInput>();
  for (const file of input.samples ?? []) byDigest.set(await sourceDigest(file), file);
  const samples = others.flatMap(({ file: name, sha256 }) => {
    const file = byDigest.get(sha256);
    return file ? { ...file, name } : [];
  });
  if (samples.length < others.length) return null;
  return { ...input, name: main?.file === UNNAMED ? undefined : main?.file, samples };
}

/** Finds each record's files by their digests, at or under the paths, and reads them as `import` did. */
export async function* readSources(
  paths: string[],
  records: EvaluationRecord[],
): AsyncGenerator<[EvaluationRecord, Reading], void> {
  for (const alike of groupBy(records, ({ reading }) => JSON.stringify(reading ?? {})).values()) {
    const { reading = {} } = alike[0];
    const byDigest = groupBy(alike, ({ sources }) => sources?.[0]?.sha256 ?? '');
    for (const found of (await findFiles(paths, reading)).files.filter(({ tables }) => !tables)) {
      const input = await openInput(found);
      try {
        for (const record of byDigest.get(await sourceDigest(input)) ?? []) {
          const named = await asStored(input, record);
          const content = named && (await contentOfInput(named, reading, OPTIONS));
          if (content && isResultFile(content)) yield [record, content];
        }
      } finally {
        await input.close();
      }
    }
  }
}
