// Amazon Connect Contact Lens, and Transcribe Call Analytics, whose files differ in little.
import { uniq } from 'es-toolkit';
import { z } from 'zod';
import { listOf, nameSchema, type JsonObject, type Source } from '#lib/domain/events';
import type { FinishedCall } from '../reading/call.js';
import { conversationOf, humanSpeaks, type Entry } from './conversation.js';
import {
  chosen,
  id,
  isAmong,
  isText,
  NAME_THE_AI,
  NO_CALL,
  objectIn,
  objectsIn,
  refuse,
  sameName,
  time,
} from './fields.js';
import { dropping, type Platform } from './platform.js';

const who = z.object({ ParticipantId: nameSchema.nullish(), ParticipantRole: nameSchema.nullish() });
const line = who.extend({
  Content: z.string(),
  BeginOffsetMillis: z.number().min(0).max(1e10).nullish(),
  AbsoluteTime: time,
});

/** Interim text, and a chat's joins and attachments, are not speech. */
const isUnspoken = (row: JsonObject): boolean =>
  row.IsPartial === true ||
  (!('Content' in row) && 'PartialContent' in row) ||
  isAmong(row.Type, 'EVENT', 'ATTACHMENT');

const file = z.object({
  Participants: z.array(who).nullish(),
  Transcript: z.array(chosen<z.infer<typeof line> | null>((row) => (isUnspoken(row) ? NO_CALL : line))).nullish(),
});

/** Older files have the id only in their name, which is `CONTACT_analysis_TIME.json`. */
function idOf(value: JsonObject, { file: path = '' }: Source): unknown {
  const [name = '', rest] = (path.split(/[\\/]/).at(-1) ?? '').split('_analysis');
  const own = objectIn(value.CustomerMetadata).ContactId ?? value.ContactId ?? value.JobName ?? value.SessionId;
  return own ?? (rest === undefined ? undefined : name);
}

const NO_ID =
  'has no CustomerMetadata.ContactId or JobName, and its file is not named CONTACT_analysis_TIME.json. Give it that name (or ?file=NAME)';

function entriesOf(
  { Participants, Transcript }: z.infer<typeof file>,
  { aiSpeaker }: Source,
  context: z.RefinementCtx,
): Entry[] {
  const roles = new Map(Participants?.map((each) => [each.ParticipantId, each.ParticipantRole]));
  const lines = (Transcript ?? []).flatMap((row, i) => {
    if (!row) return [];
    const { ParticipantId: party } = row;
    const role =
      row.ParticipantRole ??
      (party && (roles.get(party) ?? (isAmong(party, 'AGENT', 'CUSTOMER', 'SYSTEM') ? party : null)));
    if (role) return { ...row, role, party: party ?? role };
    refuse(context, 'must be one of the Participants, so that its role is known', 'Transcript', i, 'ParticipantId');
    return [];
  });
  if (lines.length === 0) return [];

  const known = uniq([...roles.values(), ...lines.map(({ role }) => role)].filter(isText));
  const own = lines.filter(({ role, party }) => sameName(party, aiSpeaker) || sameName(role, aiSpeaker));
  const parties = uniq(own.map(({ party }) => party));
  if (parties.length > 1)
    return refuse(
      context,
      `has several participants in the AI's role. Give the AI's ParticipantId (${listOf(parties)}) ${NAME_THE_AI}`,
    );
  if (own.length === 0 && !known.some((role) => sameName(role, aiSpeaker))) {
    const cause =
      aiSpeaker === undefined ? 'does not say which party is the AI' : 'has no participant that --ai-speaker names';
    return refuse(
      context,
      `${cause}. Name one of ${listOf(known)} ${NAME_THE_AI}. An AI that calls a contact centre is its CUSTOMER`,
    );
  }
  // An AI that answers for the contact centre hands over to that centre's agents.
  const answers = own[0] !== undefined && own[0].role !== 'CUSTOMER';
  return lines.map(({ party, role, Content: text, BeginOffsetMillis: ms, AbsoluteTime: at }) => {
    const when = { seconds: ms == null ? null : ms / 1000, at };
    if (party === parties[0]) return { speaker: 'agent', text, ...when };
    return answers && isAmong(role, 'AGENT', 'SUPERVISOR') ? humanSpeaks(when) : { speaker: 'caller', text, ...when };
  });
}

function schemaFor(value: JsonObject, source: Source): z.ZodType<FinishedCall | null> {
  if (isStreamed(value) || isAmong(value.JobStatus, 'QUEUED', 'IN_PROGRESS')) return NO_CALL;
  return file.transform((parsed, context) => {
    const own = id.safeParse(idOf(value, source)).data ?? refuse(context, NO_ID);
    const entries = entriesOf(parsed, source, context);
    return context.issues.length > 0 ? z.NEVER : { id: own, ...conversationOf(entries) };
  });
}

/** A real-time stream's record holds a moment of a call. */
const isStreamed = (value: JsonObject): boolean =>
  ['ContactId', 'EventType', 'Channel'].every((key) => key in value) && !('Transcript' in value);

export const connect: Platform = {
  recognises: (value) =>
    ('JobStatus' in value && 'Channel' in value) ||
    isStreamed(value) ||
    ('Transcript' in value &&
      [value.Participants, value.Transcript]
        .flatMap(objectsIn)
        .some((row) => 'ParticipantRole' in row || 'ParticipantId' in row)),
  headingOf: (value, source) => ({ id: idOf(value, source) }),
  schema: (source) => chosen((value) => schemaFor(value, source)),
  lighten: dropping('Items', 'LoudnessScore', 'LoudnessScores', 'ConversationCharacteristics'),
};
