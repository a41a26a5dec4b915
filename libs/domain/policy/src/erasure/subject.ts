import {
  isObject,
  isSessionStream,
  isStrayRejection,
  sessionStream,
  type Draft,
  type JsonObject,
} from '#lib/domain/events';
import { keysFor } from '../reading/members.js';
import { unnamedSession } from '../reading/unnamed.js';
import { SUBJECT } from '../streams.js';

const subjectKeys = keysFor(['subject_ref']);

/** Platforms keep a sender's own members under such names as `call.assistantOverrides.variableValues`. */
const MAX_DEPTH = 5;

/** As it is typed: padding and the form of accents do not make another person. */
export const normalSubject = (reference: string): string => reference.normalize('NFC').trim();

function subjectIn(value: JsonObject, depth: number): string | undefined {
  const own = value[subjectKeys(value)[0] ?? 'subject_ref'];
  const reference = typeof own === 'string' || typeof own === 'number' ? normalSubject(String(own)) : '';
  if (reference || depth === MAX_DEPTH) return reference || undefined;
  return Object.values(value)
    .map((member) => (isObject(member) ? subjectIn(member, depth + 1) : undefined))
    .find(Boolean);
}

/** Gives a call's drafts the subject that their document names. An invalid one that names no session gets one, to be found by. */
export function withSubject(drafts: Draft[], document: JsonObject): Draft[] {
  const [first] = drafts;
  if (!first || (!isSessionStream(first.stream) && !isStrayRejection(first))) return drafts;
  const subjectRef = subjectIn(document, 1);
  if (subjectRef === undefined) return drafts;
  const stream = isStrayRejection(first) ? sessionStream(unnamedSession(document)) : first.stream;
  return drafts.with(0, { ...first, stream, subjectRef });
}

export function subjectDraft(stream: string, digest: string): Draft {
  const details = { sameness: digest };
  return { type: SUBJECT, stream, identity: digest, occurredAt: null, details, data: Buffer.from('{}') };
}
