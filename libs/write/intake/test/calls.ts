import { REJECTION } from '#lib/domain/events';
import { builtInPolicy, DECISION, namedPolicy, traceOf } from '#lib/domain/policy';
import { readBody } from '#lib/write/intake';

export const LIMITS = {
  recordBytes: 1024 * 1024,
  requestBytes: 8 * 1024 * 1024,
  jsonDepth: 64,
  policy: () => namedPolicy(builtInPolicy),
};
export const HELLO = 'Hello, this is an automated assistant calling for the clinic.';
export const agent = (text, rest) => ({ speaker: 'agent', text, ...rest });
export const caller = (text, rest) => ({ speaker: 'caller', text, ...rest });

/** What a request with this body would store. */
export async function read(body, hints = {}, limits = {}) {
  const bytes = Buffer.from(typeof body === 'string' || Buffer.isBuffer(body) ? body : JSON.stringify(body));
  const drafts = [];
  for await (const batch of readBody(bytes, hints, { ...LIMITS, ...limits })) drafts.push(...batch);
  const traces = drafts.filter(({ type }) => type === DECISION).map(traceOf);
  return {
    drafts,
    traces,
    turns: traces.map(({ session_id, input, timestamp, actor_id }) => [
      session_id,
      input.speaker,
      input.text,
      timestamp,
      actor_id,
    ]),
    faults: drafts
      .filter(({ type }) => type === REJECTION)
      .map(({ stream, details: { line, fault } }) => `${stream}:${line} ${fault.path}: ${fault.message}`),
  };
}
