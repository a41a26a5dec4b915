import { minBy, sortBy } from 'es-toolkit';
import { z } from 'zod';
import { isName, isObject, parseTime, timePlus, type JsonObject } from '#lib/domain/events';
import type { FinishedCall } from '../reading/call.js';
import { conversationOf, humanSpeaks, type Entry } from './conversation.js';
import {
  chosen,
  id,
  isAmong,
  isText,
  NAME_THE_AI,
  objectIn,
  objectsIn,
  refusal,
  refuse,
  sameName,
  seconds,
  time,
} from './fields.js';
import type { Platform } from './platform.js';
import { bodyOf, segmentsOf, type Segment } from './vcon-transcripts.js';

const index = z.int().min(0).nullish();
const listIn = (value: unknown): unknown[] => (value == null ? [] : [value].flat());

const dialogSchema = z.looseObject({
  type: z.string(),
  start: time,
  duration: seconds,
  parties: z.unknown().optional().transform(listIn),
  originator: index,
  transferor: index,
});
const container = z.object({
  uuid: id,
  parties: z.array(z.looseObject({})),
  dialog: z.array(dialogSchema).default([]),
  analysis: z.unknown().optional().transform(objectsIn),
  attachments: z.unknown().optional().transform(objectsIn),
});
type Vcon = z.infer<typeof container>;
type Dialog = z.infer<typeof dialogSchema>;

/** `by` is the index of a party, or a transcriber's label that names none. */
interface Line {
  by: number | string;
  text: string;
  at: string | null;
}

const keyOf = (name: string): string => name.trim().toLowerCase();

/** The party that a name stands for, if it stands for just one. */
function partyFinder(parties: JsonObject[]): (name: string) => number | undefined {
  const named = new Map<string, number | undefined>();
  for (const [i, { name, role, type, tel, uuid, sip, mailto }] of parties.entries()) {
    for (const key of new Set([name, role, type, tel, uuid, sip, mailto].filter(isText).map(keyOf)))
      named.set(key, named.has(key) ? undefined : i);
  }
  return (name) => named.get(keyOf(name));
}

function transcriptsOf({ analysis, attachments, dialog }: Vcon): Map<unknown, JsonObject[]> {
  const firstRecording = dialog.findIndex(({ type }) => isAmong(type, 'recording', 'audio', 'video'));
  const byDialog = new Map<unknown, JsonObject[]>();
  for (const each of [...analysis, ...attachments]) {
    if (!/^(wtf_)?transcript(ion)?$/i.test(String(each.type ?? each.purpose))) continue;
    const place = listIn(each.dialog)[0] ?? firstRecording;
    byDialog.set(place, [...(byDialog.get(place) ?? []).slice(0, 9), each]);
  }
  return byDialog;
}

/** Whether the text dialogs are this recording, written down. */
function isWrittenDown(
  { start, duration }: Dialog,
  firstText: string | undefined,
  lastText: string | undefined,
): boolean {
  if (!start || !firstText || !lastText) return false;
  return lastText >= start && (duration == null || firstText <= timePlus(start, duration * 1000));
}

const NO_SPEAKERS =
  'has a transcript that cannot be read. Each segment needs its text, its party, channel or speaker, and any start in seconds';

/** Everything that was said, and the recordings that nobody wrote down. */
function linesOf(vcon: Vcon, context: z.RefinementCtx): { lines: Line[]; unheard: number[] } {
  const [partyNamed, transcripts] = [partyFinder(vcon.parties), transcriptsOf(vcon)];
  const textTimes = vcon.dialog.flatMap(({ type, start }) => (type === 'text' && start) || []).sort();
  const unheard: number[] = [];
  const lines = vcon.dialog.flatMap((dialog, i): Line[] => {
    const fault = (message: string, ...path: string[]): [] => (refuse(context, message, 'dialog', i, ...path), []);
    const asParty = (value: unknown): number | undefined =>
      typeof value === 'number' && value in vcon.parties ? value : undefined;
    const { type, start, parties } = dialog;
    if (type === 'text') {
      const [by, text] = [asParty(dialog.originator ?? parties.flat()[0]), bodyOf(dialog)];
      if (by === undefined)
        return fault('must say who spoke: its originator, or the first of its parties, must be the index of a party');
      return typeof text === 'string'
        ? [{ by, text, at: start }]
        : fault('must hold its text inline, as its encoding says', 'body');
    }
    if (!isAmong(type, 'recording', 'audio', 'video'))
      return isText(dialog.body) || 'url' in dialog
        ? fault('must be "text" or "recording", since the dialog may hold speech', 'type')
        : [];
    if (isWrittenDown(dialog, textTimes[0], textTimes.at(-1))) return [];
    const given = transcripts.get(i);
    if (!given) return (unheard.push(i), []);
    const speakerOf = (by: Segment['by']): Line['by'] | undefined => {
      if ('label' in by) return partyNamed(by.label) ?? by.label;
      if ('party' in by) return asParty(by.party);
      return asParty(parties[by.channel]) ?? String(by.channel);
    };
    const heard = given
      .map(segmentsOf)
      .find(Boolean)
      ?.map(({ by, text, seconds: offset }) => ({
        by: speakerOf(by),
        text,
        at: start && offset !== null ? timePlus(start, offset * 1000) : null,
      }));
    return heard?.every((line): line is Line => line.by !== undefined) ? heard : fault(NO_SPEAKERS);
  });
  return { lines, unheard };
}

const isBot = ({ type, role }: JsonObject): boolean => sameName(type, 'bot') || sameName(role, 'bot');
const targetsOf = (dialog: Dialog): unknown[] => listIn(dialog.transfer_target ?? dialog['transfer-target']);

/** The AI that began the call. With two bots and no hand-over between them, either could be the one to judge. */
function aiOf({ parties, dialog }: Vcon, lines: Line[], aiSpeaker: string | undefined): Line['by'] | undefined {
  const handedTo = new Set(
    dialog.filter(({ transferor }) => isBot(parties[transferor ?? -1] ?? {})).flatMap(targetsOf),
  );
  const bots = parties.flatMap((party, i) => (isBot(party) && !handedTo.has(i) ? i : []));
  const named =
    aiSpeaker === undefined
      ? undefined
      : (partyFinder(parties)(aiSpeaker) ??
        (aiSpeaker in parties && /^\d+$/.test(aiSpeaker) ? Number(aiSpeaker) : undefined));
  const party = bots.length === 1 ? bots[0] : named;
  const labels = lines.map(({ by }) => by).filter((by) => typeof by === 'string');
  if (labels.length === 0 || lines.some(({ by }) => by === party)) return party;
  // A transcriber numbers voices as it hears them, so its "speaker 0" need not be the first party.
  return labels.find((label) => sameName(label, aiSpeaker));
}

const WHO_IS_AI = `does not say which speaker is the AI. Give one party the type "bot", or give its name, role, tel or index, or the transcript's label for it, ${NAME_THE_AI}`;
const actorOf = ({ name, uuid, org }: JsonObject = {}): string | undefined => [name, uuid, org].find(isName);
const startOf = (times: (string | null)[]): string | undefined => minBy(times.filter(isText), Date.parse);

function callOf(vcon: Vcon, aiSpeaker: string | undefined, context: z.RefinementCtx): FinishedCall {
  const { parties, dialog } = vcon;
  const { lines, unheard } = linesOf(vcon, context);
  const first = aiOf(vcon, lines, aiSpeaker);
  if (first === undefined && lines.length > 0) return refuse(context, WHO_IS_AI, 'parties');

  const [ais, humans, transfers] = [new Set<unknown>([first]), new Set<unknown>(), [] as Entry[]];
  for (const each of sortBy(dialog, [({ start }) => start ?? ''])) {
    if (each.type === 'incomplete') transfers.push({ transfer: 'FAILED', at: each.start });
    // The other side may pass the AI on to a colleague, which hands nothing over.
    if (each.type !== 'transfer' || ais.has(each.transferee) || !ais.has(each.transferor ?? first)) continue;
    const targets = targetsOf(each);
    const toAi = targets.some((target) => isBot(parties[Number(target)] ?? {}));
    for (const target of targets) (toAi ? ais : humans).add(target);
    const failed = listIn(each.target_dialog ?? each['target-dialog']).some(
      (i) => dialog[Number(i)]?.type === 'incomplete',
    );
    transfers.push({ ...(toAi ? { nextActor: null } : { transfer: failed ? 'FAILED' : 'MADE' }), at: each.start });
  }
  // A call with no words at all is kept as one that could not be read. Half of a call would look clean.
  for (const i of lines.length > 0 ? unheard : []) {
    const present = dialog[i]?.parties.flat() ?? [];
    if (present.length === 0 || typeof first === 'string' || present.some((party) => ais.has(party)))
      refuse(context, 'is a recording with no transcript, so the call cannot be judged as a whole', 'dialog', i);
  }

  const said = lines.map(({ by, text, at }): Entry => {
    if (ais.has(by)) return { speaker: 'agent', text, at, actor: typeof by === 'number' ? actorOf(parties[by]) : null };
    return humans.has(by) ? humanSpeaks({ at }) : { speaker: 'caller', text, at };
  });
  return {
    id: vcon.uuid,
    startedAt: startOf(dialog.map(({ start }) => start)),
    actor: actorOf(typeof first === 'number' ? parties[first] : parties.find(isBot)),
    ...conversationOf([...said, ...transfers]),
  };
}

/** The header of a vCon that is signed or encrypted. */
const sealOf = (value: JsonObject): JsonObject =>
  objectIn('payload' in value ? objectsIn(value.signatures)[0]?.header : 'ciphertext' in value && value.unprotected);

const sealed = refusal('is a signed or encrypted vCon. Verify or decrypt it, and send the vCon that it holds');

export const vcon: Platform = {
  recognises: (value) =>
    ('parties' in value && 'dialog' in value) || ('vcon' in value && 'uuid' in value) || 'uuid' in sealOf(value),
  headingOf: (value) => ({
    id: value.uuid ?? sealOf(value).uuid,
    startedAt: startOf(objectsIn(value.dialog).map(({ start }) => parseTime(start))),
    actor: actorOf(objectsIn(value.parties).find(isBot)),
  }),
  schema: ({ aiSpeaker }) =>
    chosen<FinishedCall>((value) =>
      'uuid' in sealOf(value) ? sealed : container.transform((parsed, context) => callOf(parsed, aiSpeaker, context)),
    ),
  lighten: (_, value) => (isObject(value) && value.type === 'recording' ? { ...value, body: undefined } : value),
};
