import { readFileSync } from 'node:fs';

export const PLATFORM_SAMPLES = 'examples/calls/platforms';

/** A new copy each time, so a test may change it. */
export const sampleOf = (platform) => JSON.parse(readFileSync(`${PLATFORM_SAMPLES}/${platform}.json`, 'utf8'));

/** An hour of speech with the time of each word, in the two lists that Retell sends. */
export function longRetellCall(id) {
  const rows = Array.from({ length: 600 }, (_, turn) => {
    const words = Array.from({ length: 16 }, (_, i) => ({
      word: 'okay ',
      start: turn * 6 + i / 3,
      end: turn * 6 + (i + 1) / 3,
    }));
    return { role: turn % 2 ? 'user' : 'agent', content: 'okay '.repeat(16), words };
  });
  const call = { ...sampleOf('retell').call, call_id: id, transcript_object: rows, transcript_with_tool_calls: rows };
  return { event: 'call_ended', call };
}
