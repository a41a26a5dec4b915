import { parseTree } from 'jsonc-parser';
import { z } from 'zod';
import { identityKey, isObject, parseStrictJson, REJECTION, type Draft, type JsonObject } from '#lib/domain/events';
import { senderSchema, sequenceSchema } from './numbers.js';

export type Identified = Pick<Draft, 'stream' | 'type' | 'identity'>;

const MEMBERS = ['sender', 'sequence'];

export const numberSchemaOfRecord = z.object({ sender: senderSchema, sequence: sequenceSchema });

/** The members by which a record numbers itself, and its text without them. Null if it has no `sequence`. */
export function numberMembersOf(data: Buffer, maxDepth: number): { members: JsonObject; rest: Buffer } | null {
  if (!data.includes('"sequence"')) return null;
  const text = data.toString();
  const { value, fault } = parseStrictJson(text, maxDepth);
  if (fault || !isObject(value) || value.sequence == null || !Buffer.from(text).equals(data)) return null;
  return { members: { sender: value.sender, sequence: value.sequence }, rest: Buffer.from(withoutMembers(text)) };
}

/** Everything else stays as it was written, and on its line. */
function withoutMembers(text: string): string {
  let [kept, at, hasMember] = ['', 0, false];
  for (const { offset, length, children } of parseTree(text)?.children ?? []) {
    const [before, member] = [text.slice(at, offset), text.slice(offset, offset + length)];
    const isDropped = MEMBERS.includes(String(children?.[0]?.value));
    kept += isDropped || !hasMember ? before.replace(',', '') : before;
    kept += isDropped ? member.replace(/[^\n]/g, '') : member;
    hasMember ||= !isDropped;
    at = offset + length;
  }
  return kept + text.slice(at);
}

/**
 * What a record is, by the identity of its first event: other content under that is a conflict, and is reported as one.
 * Marks are never sealed, so a digest in the identity of speech is left out.
 */
export function markOf(drafts: Identified[], mayHoldSpeech: (draft: Identified) => boolean): string {
  const first = drafts.find(({ type }) => type !== REJECTION);
  if (!first) return '';
  const identity = mayHoldSpeech(first) ? first.identity.replace(/[0-9a-f]{64}/g, '') : first.identity;
  return identityKey({ stream: first.stream, type: first.type, identity }).slice(0, 8);
}
