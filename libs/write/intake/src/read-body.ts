import { partition } from 'es-toolkit';
import { describeIssues, printable, ProbativeError, type Draft } from '#lib/domain/events';
import {
  assertUnpacksWithin,
  decompress,
  EXPECTED_HEADERS,
  findCallTables,
  groupLmEvalFiles,
  kindOfResults,
  rangesOf,
  type InputFile,
  type ReadOptions,
  type ResultInput,
} from '#lib/write/formats';
import type { CsvPlaces } from './csv-places.js';
import { draftBatches, type BatchLimits } from './draft-batches.js';
import { hintsSchema, type Hints } from './hints.js';
import type { Numbering } from './numbering.js';
import { readInput } from './read-input.js';

export interface BodyLimits extends BatchLimits {
  requestBytes: number;
}

const BATCH_DRAFTS = 2000;
export const MAX_FORM_BYTES = 8 * 1024 * 1024;
const MAX_FORM_FILES = 200;

type Upload = InputFile & ResultInput & { named: true };

const upload = (path: string, bytes: Buffer): Upload => ({
  path,
  name: path || undefined,
  read: () => [bytes],
  ranges: rangesOf(bytes),
  uploaded: true,
  named: true,
});

async function filesOfForm(body: Buffer, contentType: string): Promise<Upload[]> {
  if (body.length > MAX_FORM_BYTES)
    throw new ProbativeError('TOO_LARGE', `A form is over the limit of ${MAX_FORM_BYTES} bytes. Use probative import.`);
  // It buffers the whole form, which is small here.
  const form = await new Response(new Uint8Array(body), { headers: { 'content-type': contentType } })
    .formData()
    .catch(() => null);
  const files = [...(form?.values() ?? [])].filter((part) => typeof part !== 'string');
  if (files.length > MAX_FORM_FILES)
    throw new ProbativeError('TOO_LARGE', `A form is over the limit of ${MAX_FORM_FILES} files. Use probative import.`);
  return Promise.all(files.map(async (file) => upload(printable(file.name), Buffer.from(await file.arrayBuffer()))));
}

const JSON_NAME = /\.(json|jsonl|ndjson)(\.gz)?$/i;

/** A form holds files of results, files of JSON and CSV tables of calls. */
async function inputsOfForm(files: Upload[], hints: Hints): Promise<ResultInput[]> {
  if (files.length === 0) throw new ProbativeError('BAD_INPUT', 'The form holds no file.');
  const { others, samplesOf } = await groupLmEvalFiles(files);
  const kinds = await Promise.all(others.map((file) => kindOfResults(file, hints)));
  const [known, rest] = partition(others, (file) => Boolean(kinds[others.indexOf(file)]) || JSON_NAME.test(file.path));
  const { found, unpaired, others: unknown } = await findCallTables(rest);
  if (unpaired[0]) throw new ProbativeError('BAD_INPUT', `${unpaired[0].path}: ${unpaired[0].reason}`);
  // It may be a damaged table of conversations, without which the turns would be stored for good.
  if (unknown[0] && (found.length > 0 || (known.length === 0 && files.length > 1)))
    throw new ProbativeError(
      'BAD_INPUT',
      `${unknown[0].path}: this is empty, or holds no results, JSON or table of calls. ${EXPECTED_HEADERS}`,
    );
  const name = found.length === 1 && known.length === 0 ? hints.file : undefined;
  return [
    ...[...known, ...unknown].map((file) => ({ ...file, samples: samplesOf.get(file) })),
    ...found.map((each) => ({ ...each.turns, name: name ?? each.turns.path, tables: each })),
  ];
}

async function inputsOf(body: Buffer, contentType: string, hints: Hints): Promise<ResultInput[]> {
  // The content type alone is not enough: JSON is read under any.
  if (/^multipart\/form-data/i.test(contentType) && /^\s*--/.test(body.toString('latin1', 0, 8)))
    return inputsOfForm(await filesOfForm(body, contentType), hints);
  return [upload(hints.file ?? '', body)];
}

async function* unpacked(files: ResultInput[]): AsyncGenerator<Buffer> {
  for (const { read } of files) yield* decompress(read());
}

function checkedHints(hints: Hints): Hints {
  const checked = hintsSchema.safeParse(hints);
  if (checked.success) return checked.data;
  const { path, message } = describeIssues(checked.error);
  throw new ProbativeError(
    'BAD_INPUT',
    `The ${path[0] === 'columns' ? 'column' : path.join('.')} parameter is not usable: ${message}.`,
  );
}

/** The drafts of a request body, in batches. A body that is too large or damaged is refused before the first. */
export async function* readBody(
  body: Buffer,
  hints: Hints,
  limits: BodyLimits,
  {
    contentType = '',
    csvPlaces,
    numbering,
  }: { contentType?: string; csvPlaces?: CsvPlaces; numbering?: Numbering } = {},
): AsyncGenerator<Draft[], void> {
  if (body.length === 0 && numbering?.declares) {
    yield numbering.finish();
    return;
  }
  await assertUnpacksWithin([body], limits.requestBytes);
  const inputs = await inputsOf(body, contentType, checkedHints(hints));
  const files = inputs.flatMap((input) => [input, ...(input.samples ?? [])]);
  // The files of a form may be gzipped each.
  if (files.some(({ ranges }) => ranges?.size !== body.length))
    await assertUnpacksWithin(unpacked(files), limits.requestBytes);
  const sources = [];
  for (const input of inputs) {
    const { name: file } = input;
    const { columns, ...source } = checkedHints({ ...hints, file });
    const options: ReadOptions = {
      recordBytes: limits.recordBytes,
      maxRejections: limits.maxRejections,
      calls: source,
      onRejectedRow: ({ line, index }, row) => csvPlaces?.add({ file, line, index }, row),
    };
    const { records, digests, isResults } = await readInput(input, hints, options);
    sources.push({ source: { ...source, ...digests }, records, isOneRecord: isResults });
  }
  yield* draftBatches(sources, limits, BATCH_DRAFTS, numbering);
}
