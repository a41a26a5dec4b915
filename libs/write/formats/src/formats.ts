import { csvRecords } from './csv/records.js';
import type { Format, Input, ReadOptions } from './format.js';
import { cutWithLongCalls } from './json/long-calls.js';
import type { RawRecord } from './raw-record.js';
import { yamlRecords } from './yaml.js';

/** To add a format, write a `Format` and list it here. Both `import` and `POST /v1/evidence` then read it. */
const FORMATS: Format[] = [csvRecords, yamlRecords];

/** An input in no listed format is cut as JSON, so that whatever is wrong with it is kept as rejections. */
export async function recordsOf(input: Input, options: ReadOptions): Promise<AsyncIterable<RawRecord> | RawRecord[]> {
  for (const format of FORMATS) {
    const records = await format(input, options);
    if (records) return records;
  }
  return cutWithLongCalls(input, options);
}
