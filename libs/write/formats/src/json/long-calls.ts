import { isUtf8 } from 'node:buffer';
import { isObject, parseStrictJson } from '#lib/domain/events';
import { LONG_CALL_BYTES, platformOf } from '#lib/domain/policy';
import type { Input } from '../format.js';
import type { RawRecord } from '../raw-record.js';
import { cutRecords } from './cut-records.js';

const MAX_DEPTH = 64;
/** Spares other records that are too large from being read again. */
const SIGNS =
  /"(call_id|orgId|end-of-call-report|conversation_id|ParticipantRole|JobStatus|parties|dialog|job_id|chat_history)"/;

/** A platform's call without its word timings and the like. Null for anything else. */
export function lightenedCall(data: Buffer): Buffer | null {
  const { value, fault } = parseStrictJson(data.toString(), MAX_DEPTH, { limitValues: true });
  const platform = !fault && isUtf8(data) && isObject(value) ? platformOf(value) : undefined;
  return platform ? Buffer.from(JSON.stringify(value, platform.lighten)) : null;
}

/** An input's JSON records. A call that is too large for one is cut again under a wider limit, and lightened. */
export async function* cutWithLongCalls(
  input: Input,
  limits: { recordBytes: number },
): AsyncGenerator<RawRecord, void> {
  let wide: AsyncGenerator<RawRecord, void> | undefined;
  async function lightened({ line, index, data: start }: RawRecord): Promise<Buffer | null> {
    wide ??= cutRecords(input.read(), input.name, { recordBytes: LONG_CALL_BYTES });
    for (let next = await wide.next(); !next.done && next.value.line <= line; next = await wide.next()) {
      const { data, oversized } = next.value;
      const isSame = next.value.line === line && next.value.index === index && data.length > limits.recordBytes;
      if (isSame && data.subarray(0, start.length).equals(start)) return oversized ? null : lightenedCall(data);
    }
    return null;
  }
  try {
    for await (const record of cutRecords(input.read(), input.name, limits)) {
      const { oversized, ...rest } = record;
      const mayFit = oversized && oversized.length <= LONG_CALL_BYTES && SIGNS.test(record.data.toString('latin1'));
      const data = mayFit && record.framing === 'json' ? await lightened(record) : null;
      yield data && data.length <= limits.recordBytes ? { ...rest, data } : record;
    }
  } finally {
    await wide?.return();
  }
}
