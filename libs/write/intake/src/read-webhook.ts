import { isUtf8 } from 'node:buffer';
import { isObject, parseStrictJson, rejectionOf, type Draft, type Refusal, type Source } from '#lib/domain/events';
import { DECISION, platformOf, PLATFORMS, traceOf, type PlatformName } from '#lib/domain/policy';
import { contentOf, lightenedCall, type RawRecord } from '#lib/write/formats';
import type { BatchLimits } from './draft-batches.js';
import { recognise } from './recognise.js';
import { continueCalls } from './resent-calls.js';

/** No signature covers the query, so a post that is sent again under another `actor` must change nothing. */
async function withStoredActor(record: RawRecord, source: Source, limits: BatchLimits): Promise<Source> {
  const [own] = recognise(record, { ...source, actor: undefined }, limits);
  const [stored] =
    (own?.type === DECISION && (await limits.storedCalls?.([own.stream]))?.get(own.stream)?.decisions) || [];
  if (!own || !stored) return source;
  const actor = traceOf(stored)?.actor_id ?? undefined;
  return { ...source, actor: actor === traceOf(own)?.actor_id ? undefined : actor };
}

/** The drafts of one platform's post: a call's, a rejection, or none. Other evidence is never stored this way. */
export async function readWebhook(
  body: Buffer,
  platform: PlatformName,
  given: Source,
  limits: BatchLimits,
): Promise<Draft[]> {
  const { recordBytes } = limits;
  const text = body.toString().replace(/^\uFEFF/, '');
  function refused(refusal: Refusal): Draft[] {
    const { data, oversized } = contentOf(body, recordBytes);
    return [rejectionOf({ source: given, line: 1, path: [], text, data }, { stream: null }, { ...refusal, oversized })];
  }
  if (!isUtf8(body)) return refused({ message: 'not valid UTF-8' });
  const { value, fault } = parseStrictJson(text, limits.jsonDepth, { limitValues: true });
  if (fault) return refused(fault);
  if (!isObject(value) || platformOf(value) !== PLATFORMS[platform])
    return refused({
      message: `not one post in the shape of ${platform}. Send lists and other evidence to /v1/evidence`,
    });
  const data = body.length > recordBytes ? lightenedCall(Buffer.from(text)) : Buffer.from(text);
  if (!data || data.length > recordBytes)
    return refused({ message: `is over the limit of ${recordBytes} bytes a record, even without its word timings` });

  const record: RawRecord = { framing: 'json', line: 1, data };
  const source = await withStoredActor(record, given, limits);
  return continueCalls([{ record, source, drafts: recognise(record, source, limits) }], limits, limits.storedCalls);
}
