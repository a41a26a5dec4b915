// The transcript of a vCon's recording is in its vendor's own layout.
import { isUtf8 } from 'node:buffer';
import { attempt } from 'es-toolkit';
import { isObject, type JsonObject } from '#lib/domain/events';
import { isText, objectIn, objectsIn } from './fields.js';

export interface Segment {
  text: string;
  /** From the start of the recording. */
  seconds: number | null;
  /** An index into the vCon's parties, a channel of the recording, or the transcriber's own label. */
  by: { party: number } | { channel: number } | { label: string };
}

/** Undefined if the body is not inline, or is not what its encoding says. */
export function bodyOf({ body, encoding }: JsonObject): unknown {
  if (typeof body !== 'string') return body ?? undefined;
  if (encoding === 'json') return attempt((): unknown => JSON.parse(body))[1] ?? body;
  if (encoding !== 'base64url') return encoding == null || encoding === 'none' ? body : undefined;
  const bytes = Buffer.from(body, 'base64url');
  return /^[\w+/=\s-]*$/.test(body) && isUtf8(bytes) ? bytes.toString() : undefined;
}

const isRows = (value: unknown): value is unknown[] => Array.isArray(value) && value.length > 0;

function linesOf(text: string): JsonObject[] {
  return text
    .split('\n')
    .filter(isText)
    .map((line) => {
      const [, speaker, said] = /^([^:]{1,40}):(.*)$/s.exec(line) ?? [];
      return { speaker, text: said?.trim() };
    });
}

function rowsOf(body: unknown): unknown[] | undefined {
  if (typeof body === 'string') {
    const [, parsed] = attempt((): unknown => JSON.parse(body));
    return typeof parsed === 'object' && parsed !== null ? rowsOf(parsed) : linesOf(body);
  }
  if (!isObject(body)) return Array.isArray(body) ? body : undefined;
  const results = objectIn(body.results);
  // Deepgram lists words by channel, unless it was asked for utterances.
  const channels = objectsIn(results.channels).map(({ alternatives }) => objectsIn(objectsIn(alternatives)[0]?.words));
  const words = channels.flatMap((list, channel) =>
    list.map((word) => (channels.length > 1 ? { ...word, channel } : word)),
  );
  const rows = [
    body.segments,
    body.utterances,
    body.turns,
    body.transcript,
    results.utterances,
    words,
    body.words,
  ].find(isRows);
  return rows ?? [body.transcript, body.text].filter(isText).map(linesOf)[0];
}

const indexIn = (value: unknown): number | undefined => (Number.isInteger(value) ? (value as number) : undefined);

/** Null unless every row has its text and its speaker, and any time that it gives can be read. */
export function segmentsOf(analysis: JsonObject): Segment[] | null {
  const body = bodyOf(analysis);
  const rows = rowsOf(body)?.map(objectIn);
  if (!rows) return null;
  const perSecond = /assembly/i.test(String(analysis.vendor)) && !String(analysis.type).startsWith('wtf') ? 1000 : 1;
  // In a mono recording everybody is on channel 0.
  const hasChannels = new Set(rows.map((row) => row.channel)).size > 1;
  const segments = rows.map((row): Segment | null => {
    const text = [row.text, row.message, row.transcript, row.content, row.punctuated_word, row.word].find(
      (each) => typeof each === 'string',
    );
    const [party, channel, start = null] = [
      indexIn(row.party),
      hasChannels ? indexIn(row.channel) : undefined,
      row.start,
    ];
    const speaker = row.speaker ?? row.role;
    const label = typeof speaker === 'number' || isText(speaker) ? String(speaker).trim() : undefined;
    const by = party !== undefined ? { party } : channel !== undefined ? { channel } : label !== undefined && { label };
    if (text === undefined || !by) return null;
    if (start === null) return { text, seconds: null, by };
    return typeof start === 'number' && start >= 0 && start < 1e9 ? { text, seconds: start / perSecond, by } : null;
  });
  return segments.every((segment) => segment !== null) ? segments : null;
}
