import { uniq } from 'es-toolkit';
import type { Draft, Source } from '#lib/domain/events';
import { DECISION, type StoredCall } from '#lib/domain/policy';
import type { RawRecord } from '#lib/write/formats';
import { recognise, type RecordLimits } from './recognise.js';

/** What the ledger holds of these streams. */
export type CallLookup = (streams: string[]) => Promise<Map<string, StoredCall>>;

export interface ReadRecord {
  record: RawRecord;
  source: Source;
  drafts: Draft[];
}

const callStreamOf = ({ drafts: [first] }: ReadRecord): string | null =>
  first?.type === DECISION ? first.stream : null;

/** A batch's drafts. A call that the ledger or the batch already holds is read again, as the continuation of that. */
export async function continueCalls(batch: ReadRecord[], limits: RecordLimits, lookUp?: CallLookup): Promise<Draft[]> {
  const streams = uniq(batch.flatMap((read) => callStreamOf(read) ?? []));
  const { policy } = limits;
  if (streams.length === 0 || !lookUp || !policy) return batch.flatMap(({ drafts }) => drafts);
  const calls = await lookUp(streams);
  return batch.flatMap((read) => {
    const stream = callStreamOf(read);
    if (stream === null) return read.drafts;
    const stored = calls.get(stream);
    const drafts = stored ? recognise(read.record, read.source, { ...limits, stored }) : read.drafts;
    const decisions = stored?.decisions ?? [];
    const known = new Set(decisions.map(({ identity }) => identity));
    const added = drafts.filter(({ identity }) => !known.has(identity));
    calls.set(stream, { policy: stored?.policy ?? policy(), decisions: [...decisions, ...added] });
    return drafts;
  });
}
