// Version 0.1.0 knew each member of a call by one name, and ignored the rest. Today's reading may refuse one of those,
// or leave out a row that it took for speech. Sending such a call again must still store nothing.
import { pick } from 'es-toolkit';
import { isObject, type DocumentReader, type Draft, type JsonObject } from '#lib/domain/events';
import { traceOf } from '../turns/trace.js';
import type { StoredCall } from './stored-calls.js';

const keyOf = ({ stream, identity, details }: Draft): string => `${stream}\0${identity}\0${details.sameness}`;

/** Times never made two calls differ, so the stored start stands in for them. */
function asFirstRead(value: JsonObject, first: Draft): JsonObject | null {
  const [id, turns] = 'turns' in value ? [value.id, value.turns] : [value.call_sid, value.transcript];
  if (!Array.isArray(turns) || !turns.every(isObject)) return null;
  return {
    ...pick(value, ['escalation_path_available', 'counterparty_type', 'actor_id']),
    id,
    started_at: traceOf(first)?.timestamp,
    turns: turns.map((turn) => pick(turn, ['speaker', 'text'])),
  };
}

/** Falls back on that reading, but only where it gives nothing but what is stored. */
export function withFirstReading(reader: DocumentReader, stored?: StoredCall): DocumentReader {
  const first = stored?.decisions[0];
  if (!first || stored.policy.rules.engine !== 1) return reader;
  const keys = new Set(stored.decisions.map(keyOf));
  const isStored = (draft: Draft): boolean => keys.has(keyOf(draft));
  return {
    ...reader,
    read(document) {
      const drafts = reader.read(document);
      const value = drafts.every(isStored) ? null : asFirstRead(document.value, first);
      const again = value && reader.read({ ...document, value });
      return again?.every(isStored) ? again : drafts;
    },
  };
}
