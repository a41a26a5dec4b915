import { compareNaturally, printable, ProbativeError } from '#lib/domain/events';
import { unicodePieces } from '../bytes/text-pieces.js';
import { zipEntries, type ZipEntry } from '../bytes/zip.js';
import { Each, parseLoosely, pick, type Shape } from '../json/pick.js';
import { Fault } from './fault.js';
import { HEADER_SHAPE, InspectLog, SAMPLE_SHAPE } from './inspect.js';
import type { ResultFormat } from './results.js';
import { labelIn, objectIn } from './values.js';

const MAX_PARSED_WHOLE = 4 * 1024 * 1024;

type Entries = Map<string, ZipEntry>;

async function valueOf(entries: Entries, name: string, shape: Shape, { inPieces = false } = {}): Promise<unknown> {
  const { size, read } = entries.get(name) as ZipEntry;
  try {
    if (inPieces || size > MAX_PARSED_WHOLE) return await pick(unicodePieces(read()), shape);
    const chunks: Buffer[] = [];
    for await (const chunk of read()) chunks.push(chunk);
    return parseLoosely(Buffer.concat(chunks).toString(), shape);
  } catch (error) {
    throw error instanceof ProbativeError ? new Fault(`in ${printable(name.slice(0, 200))}, ${error.message}`) : error;
  }
}

const namesIn = (entries: Entries, folder: string): string[] =>
  [...entries.keys()].filter((name) => name.startsWith(folder) && name.endsWith('.json'));

/** A summary has a sample's scores too. A sample that was run again has a later one. */
async function summariesOf(entries: Entries): Promise<Iterable<unknown>> {
  const journal = namesIn(entries, '_journal/summaries/').sort(compareNaturally);
  const latest = new Map<string, unknown>();
  const each = new Each(SAMPLE_SHAPE, (summary) => {
    const { id, epoch, scores, error, total_time, model_usage } = objectIn(summary);
    latest.set([epoch, id].map(labelIn).join(), { id, epoch, scores, error, total_time, model_usage });
  });
  for (const name of entries.has('summaries.json') ? ['summaries.json'] : journal)
    await valueOf(entries, name, { '*': each }, { inPieces: true });
  return latest.values();
}

export const inspectEval: ResultFormat = {
  noun: 'an Inspect log',
  recognises: ({ name, text }) =>
    text.startsWith('PK\x03\x04')
      ? /_journal\/|header\.json|_epoch_\d+\.json/.test(text) || /\.eval(\.gz)?$/i.test(name)
      : /\.eval(\.gz)?$/i.test(name) && !/^\s*[[{<]/.test(text),
  async read(input) {
    const entries = await zipEntries(input);
    // The header is written last, so an interrupted run has only the start of its journal.
    const header = ['header.json', '_journal/start.json'].find((name) => entries.has(name));
    if (!header) throw new Fault('the zip has neither header.json nor _journal/start.json at its top');
    const log = new InspectLog();
    for (const name of namesIn(entries, 'samples/')) log.add(await valueOf(entries, name, SAMPLE_SHAPE));
    if (log.isEmpty) for (const summary of await summariesOf(entries)) log.add(summary);
    return log.resultsOf(await valueOf(entries, header, HEADER_SHAPE));
  },
};
