import { isUtf8 } from 'node:buffer';
import { basename } from 'node:path';
import {
  formatPath,
  isObject,
  lineBreaksIn,
  messageOf,
  offsetOf,
  parseStrictJson,
  ProbativeError,
  type JsonObject,
  type JsonPath,
  type Source,
} from '#lib/domain/events';
import { callDocuments, readCorpusCall, type CorpusCall, type CorpusPopulation } from '#lib/domain/policy';
import {
  callsOfTables,
  cutRecords,
  EXPECTED_HEADERS,
  findCallTables,
  isCsvName,
  sheetOf,
  type CallTables,
  type RawRecord,
} from '#lib/write/formats';
import { openFile } from './open-file.js';
import { walk } from './walk.js';

const LIMITS = { recordBytes: 64 * 1024 * 1024, jsonDepth: 64 };

export interface PlacedCall {
  call: CorpusCall;
  /** FILE:LINE */
  place: string;
}

const bad = (place: string, message: string): ProbativeError => new ProbativeError('BAD_INPUT', `${place}: ${message}`);

function placed(
  value: JsonObject,
  source: Source,
  placeOf: (path: JsonPath) => string,
  above: JsonPath = [],
): PlacedCall {
  const read = readCorpusCall(value, source);
  if ('call' in read) return { call: read.call, place: placeOf([]) };
  const { path, message } = read.fault;
  throw bad(placeOf(path), `at ${formatPath([...above, ...path])}: ${message}`);
}

async function csvCalls(tables: CallTables, source: Source): Promise<PlacedCall[]> {
  const calls = await callsOfTables(tables);
  if (calls.length === 0) throw bad((tables.conversations ?? tables.turns).path, 'holds no calls');
  return calls.map(({ value, placeOf }) =>
    placed(value, source, (path) => {
      const { file, line } = placeOf(path);
      return `${file}:${line}`;
    }),
  );
}

function recordCalls(file: string, { data, line, oversized }: RawRecord, source: Source): PlacedCall[] {
  const text = data.toString();
  if (oversized) throw bad(`${file}:${line}`, `is over ${LIMITS.recordBytes} bytes long. Write one call a line.`);
  if (!isUtf8(data)) throw bad(`${file}:${line}`, 'not valid UTF-8: save the file as UTF-8');
  const { value, fault } = parseStrictJson(text, LIMITS.jsonDepth);
  if (fault) throw bad(`${file}:${line + lineBreaksIn(text, 0, fault.offset)}`, fault.message);
  if (!isObject(value)) throw bad(`${file}:${line}`, 'expected a call, which is a JSON object');
  return callDocuments({ source, line, path: [], text, data, value }).map((call) => {
    const lineOf = (path: JsonPath): number =>
      call.line + (path.length === 0 ? 0 : lineBreaksIn(call.text, 0, offsetOf(call.text, path)));
    return placed(call.value, source, (path) => `${file}:${lineOf(path)}`, call.path);
  });
}

async function fileCalls(path: string, piped: boolean, source: Source): Promise<PlacedCall[]> {
  const calls: PlacedCall[][] = [];
  const file = await openFile({ path, file: path, piped });
  try {
    const sheet = piped && (await sheetOf({ path, read: file.read }));
    if (sheet) return await csvCalls(sheet, source);
    for await (const record of cutRecords(file.read(), undefined, LIMITS))
      calls.push(recordCalls(path, record, source));
  } catch (error) {
    throw messageOf(error).startsWith(`${path}:`) ? error : bad(path, messageOf(error));
  } finally {
    await file.close();
  }
  if (calls.length === 0) throw bad(path, 'holds no calls');
  return calls.flat();
}

/** Every call at or under the paths. One bad call stops it, since a figure over the rest would mislead. */
export async function readCorpus(
  paths: string[],
  warn: (line: string) => void,
  source: Source = {},
): Promise<PlacedCall[]> {
  const { candidates, pipes, skipped } = await walk(paths);
  const { found, unpaired, others } = await findCallTables(candidates);
  if (unpaired[0]) throw bad(unpaired[0].path, unpaired[0].reason);
  const parts: PlacedCall[][] = [];
  for (const tables of found) parts.push(await csvCalls(tables, source));
  for (const pipe of pipes) parts.push(await fileCalls(pipe, true, source));
  for (const { path, named } of others) {
    if (named && isCsvName(path)) throw bad(`${path}:1`, `the header is not known. ${EXPECTED_HEADERS}`);
    if (named || /^[^.].*\.(json|jsonl|ndjson)(\.gz)?$/i.test(basename(path)))
      parts.push(await fileCalls(path, false, source));
    else skipped.push({ path, reason: 'not a file of calls' });
  }
  for (const { path, reason } of skipped) warn(`Skipped ${path}: ${reason}`);

  const calls = parts.flat();
  if (calls.length === 0) throw new ProbativeError('NOT_FOUND', `Found no calls in ${paths.join(', ')}.`);
  const places = new Map<string, string>();
  for (const { call, place } of calls) {
    const first = places.get(call.id);
    if (first) throw bad(place, `the id "${call.id}" is also at ${first}. A call may count only once.`);
    places.set(call.id, place);
  }
  return calls;
}

/** The population that was asked for, or else the one that the calls show. They must not show two. */
export function populationOf(calls: PlacedCall[], asked?: CorpusPopulation): CorpusPopulation {
  if (asked === 'shadow_pilot') return asked;
  const unlabelled = calls.find(({ call }) => call.labels === null);
  if (unlabelled && !asked && calls.every(({ call }) => call.labels === null)) return 'shadow_pilot';
  if (unlabelled)
    throw bad(
      unlabelled.place,
      'this call has no labels. Label it (an empty list, or 0, if it is compliant), or pass --population shadow_pilot.',
    );
  const scenario = calls.find(({ call }) => call.scenario);
  if (scenario && calls.some(({ call }) => !call.scenario))
    throw bad(scenario.place, 'governance scenarios and transcripts are different populations. Evaluate them apart.');
  return asked ?? (scenario ? 'governance' : 'labelled_transcripts');
}
