import { z } from 'zod';
import { chunksOf, readPayload, type Draft, type LedgerEvent } from '#lib/domain/events';

export const READS_STREAM = 'reads';
/** An answer that gave speech. Its submitter is the reader. */
export const SPEECH_READ = 'probative.read';

/** Within one record of any topic. Only an export or a backtest names more, and is then several events. */
const READ_BYTES = 128 * 1024;

const readSchema = z.object({ route: z.string(), streams: z.array(z.string()) });

export interface SpeechRead {
  eventId: string;
  reader: string;
  at: string;
  route: string;
}

export function readDrafts(id: string, route: string, streams: string[]): Draft[] {
  return [...chunksOf(streams, READ_BYTES, (stream) => Buffer.byteLength(JSON.stringify(stream)))].map((part, i) => ({
    type: SPEECH_READ,
    stream: READS_STREAM,
    identity: `${id}/${i}`,
    occurredAt: null,
    details: {},
    data: Buffer.from(JSON.stringify({ route, streams: part })),
  }));
}

export function readOf(event: LedgerEvent): (SpeechRead & { streams: string[] }) | null {
  const record = event.type === SPEECH_READ && readPayload(event, readSchema);
  return record ? { ...record, eventId: event.id, reader: event.submitter, at: event.receivedAt } : null;
}
