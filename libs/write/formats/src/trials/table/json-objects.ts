import { isUtf8 } from 'node:buffer';
import { codeOf, isObject, messageOf, type JsonObject } from '#lib/domain/events';
import { LF } from '../../bytes/ascii.js';
import type { Chunks } from '../../bytes/chunks.js';
import { decompress } from '../../bytes/decompress.js';
import { normaliseText } from '../../bytes/normalise.js';
import { JsonCutter } from '../../json/json-cutter.js';
import { isWithinLimits, parseLoosely } from '../../json/pick.js';
import { TextWindow } from '../../json/text-window.js';
import type { RawRecord } from '../../raw-record.js';
import { Fault } from '../fault.js';

const MAX_ROW_MIB = 8;
const BATCH = { rows: 500, bytes: 64 * 1024 };

export interface PlacedObject {
  object: JsonObject;
  line: number;
  /** Whether it is in a top-level array. */
  isItem?: boolean;
}

function objectOf({ data, line, index, oversized }: RawRecord): PlacedObject {
  const place = index === undefined ? `line ${line}` : `item ${index} at line ${line}`;
  if (oversized)
    throw new Fault(`${place} is over the limit of ${MAX_ROW_MIB} MiB a row`, line, 'Write one row a line.');
  if (!isUtf8(data)) throw new Fault(`${place} is not UTF-8`, line, 'Save the file as UTF-8.');
  let object: unknown;
  try {
    object = parseLoosely(data.toString());
  } catch (error) {
    if (codeOf(error) === 'TOO_LARGE') throw new Fault(`in ${place}, ${messageOf(error)}`, line, 'Write smaller rows.');
    throw new Fault(`the JSON is cut short or damaged at line ${line}`, line);
  }
  if (!isObject(object)) throw new Fault(`${place} is not a JSON object`, line);
  return { object, line, isItem: index !== undefined };
}

/** Takes the next lines if each is one object, which is twice as fast as cutting them. */
function takeLines(window: TextWindow): PlacedObject[] | null {
  const bytes = window.ahead();
  const end = bytes.lastIndexOf(LF, BATCH.bytes);
  if (end === -1 || !isUtf8(bytes.subarray(0, end))) return null;
  const objects: PlacedObject[] = [];
  try {
    for (const text of bytes.toString('utf8', 0, end).split('\n')) {
      const object: unknown = isWithinLimits(text) && JSON.parse(text);
      if (!isObject(object)) return null;
      objects.push({ object, line: window.line + objects.length });
    }
  } catch {
    return null;
  }
  window.take(end + 1);
  return objects;
}

/** The objects in JSON lines, documents or arrays, a few at a time. */
export async function* jsonObjects(chunks: Chunks): AsyncGenerator<PlacedObject[], void> {
  const text = normaliseText(decompress(chunks));
  try {
    const window = new TextWindow(text, MAX_ROW_MIB * 1024 * 1024);
    await window.fill();
    for (let lines = takeLines(window); lines; lines = takeLines(window)) {
      yield lines;
      await window.fill();
    }
    let [batch, bytes]: [PlacedObject[], number] = [[], 0];
    for await (const record of new JsonCutter(window).records()) {
      if (batch.push(objectOf(record)) < BATCH.rows && (bytes += record.data.length) < 16 * BATCH.bytes) continue;
      yield batch;
      [batch, bytes] = [[], 0];
    }
    yield batch;
  } finally {
    await text.return();
  }
}
