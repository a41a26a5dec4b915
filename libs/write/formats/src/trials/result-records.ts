import { chunk } from 'es-toolkit';
import {
  EVALUATION,
  MAX_BLOCK_TRIALS,
  MAX_DECLARED,
  toColumns,
  TRIAL,
  TRIAL_BLOCK,
  type Trial,
} from '#lib/domain/trials';
import { jsonRecord, type RawRecord } from '../raw-record.js';
import type { ResultFile } from './result-file.js';

/** A trial with an event of its own can be corrected alone. In a file with more than this, speed matters more. */
const SINGLE_TRIALS = 10_000;
const BLOCK_BYTES = 256 * 1024;

/** Figures that are only shown go first, if there are too many for a record. */
function closingRecord({ closing, line }: ResultFile, recordBytes: number): RawRecord {
  const all = closing.declared?.toSorted((a, b) => Number(!a.means) - Number(!b.means)) ?? [];
  for (let count = Math.min(all.length, MAX_DECLARED); ; count = Math.floor(count * 0.8)) {
    const declared = count === all.length ? closing.declared : all.slice(0, count);
    const record = jsonRecord({ kind: EVALUATION, ...closing, declared: count > 0 ? declared : undefined }, line);
    if (record.data.length <= recordBytes || count === 0) return record;
  }
}

/** A file of results as records of our own. The one that says that it is whole comes last. */
export function* resultRecords(file: ResultFile, recordBytes: number): Generator<RawRecord> {
  const { evaluation, release, part } = file.closing;
  const filing = { evaluation, release, part };
  function* blocksOf(trials: Trial[]): Generator<RawRecord> {
    const record = jsonRecord({ kind: TRIAL_BLOCK, ...filing, trials: toColumns(trials) }, 1);
    if (trials.length === 1 || record.data.length <= Math.min(BLOCK_BYTES, recordBytes / 2)) yield record;
    else for (const half of chunk(trials, Math.ceil(trials.length / 2))) yield* blocksOf(half);
  }
  const held: Trial[] = [];
  let isLarge = false;
  for (const trial of file.trials()) {
    if (held.push(trial) < (isLarge ? MAX_BLOCK_TRIALS : SINGLE_TRIALS + 1)) continue;
    isLarge = true;
    for (const block of chunk(held.splice(0), MAX_BLOCK_TRIALS)) yield* blocksOf(block);
  }
  if (!isLarge) for (const trial of held) yield jsonRecord({ kind: TRIAL, ...filing, ...trial }, 1);
  else if (held.length > 0) yield* blocksOf(held);
  yield closingRecord(file, recordBytes);
}
