import { z } from 'zod';
import type { JsonObject } from '#lib/domain/events';
import type { FinishedCall } from '../reading/call.js';
import { conversationOf, humanSpeaks, isAiSpeech, isTransferTool, type Entry, type Outcome } from './conversation.js';
import {
  chosen,
  id,
  inside,
  isAmong,
  isText,
  name,
  NO_CALL,
  objectIn,
  objectsIn,
  onlyFlatText,
  refusal,
  seconds,
  time,
  unknownRow,
} from './fields.js';
import type { Platform } from './platform.js';
import { hexHmac, valuesIn } from './signatures.js';

const EVENT =
  /^(call_(started|ended|analyzed|inbound)|chat_(started|ended|analyzed|inbound)|transcript_updated|transfer_(started|bridged|cancelled|ended))$/;
/** The first that has rows is read. */
const LISTS = ['transcript_with_tool_calls', 'transcript_object', 'scrubbed_transcript_with_tool_calls'] as const;
const UNSPOKEN = ['tool_call_invocation', 'tool_call_result', 'node_transition', 'dtmf', 'sms', 'injected'];
const ENDINGS = new Map<unknown, Outcome>([
  ['call_transfer', 'MADE'],
  ['transfer_bridged', 'MADE'],
  ['transfer_cancelled', 'FAILED'],
]);
/** Retell's tool for a hand-over to another AI. */
const SWAP = /agent_?swap/i;
/** What scrubbing leaves in the place of personal data. */
const PLACEHOLDER = /\[[^[\]]{1,40}\]/g;

const speech = z
  .object({ role: z.string(), content: z.string(), words: z.array(z.object({ start: seconds })).nullish() })
  .transform(({ role, content, words }): Entry => {
    const start = words?.find((word) => word.start != null)?.start;
    if (role === 'transfer_target') return humanSpeaks({ seconds: start });
    return { speaker: role === 'agent' ? 'agent' : 'caller', text: content, seconds: start };
  });

const rows = z.array(
  chosen<Entry | null>((row) => {
    if (isAmong(row.role, 'agent', 'user', 'transfer_target')) return speech;
    return isAmong(row.role, ...UNSPOKEN) ? NO_CALL : unknownRow(row, 'role', '"agent", "user" or "transfer_target"');
  }),
);

/** Puts the results of transfer tools among the entries. An AI that speaks after a success is another one. */
function withTransfers(entries: (Entry | null)[], written: JsonObject[]): (Entry | null)[] {
  const tools = new Set(written.filter((row) => isTransferTool(row.name)).map((row) => row.tool_call_id));
  const swaps = new Set(written.filter((row) => SWAP.test(String(row.name))).map((row) => row.tool_call_id));
  const lastOfAi = entries.findLastIndex(isAiSpeech);
  return written.map(({ role, tool_call_id: tool, successful }, i) => {
    if (role !== 'tool_call_result') return entries[i] ?? null;
    if (swaps.has(tool)) return successful === false ? null : { nextActor: null };
    if (!tools.has(tool) || typeof successful !== 'boolean') return null;
    if (!successful) return { transfer: 'FAILED' };
    return i > lastOfAi ? { transfer: 'MADE' } : { nextActor: null };
  });
}

const heading = z.object({ call_id: id, start_timestamp: time, agent_id: name, agent_name: name });

const endedCall = chosen<FinishedCall>((call) => {
  const list = LISTS.find((key) => call[key] != null && !(Array.isArray(call[key]) && call[key].length === 0));
  if (!list && isText(call.transcript)) return refusal(onlyFlatText('transcript_object'), 'transcript');
  const entriesOf = list ? inside(list, rows) : z.unknown().transform(() => []);
  return z
    .intersection(
      heading,
      entriesOf.transform((entries) => ({ entries })),
    )
    .transform(({ entries, ...own }) => {
      const ending = ENDINGS.get(call.disconnection_reason);
      const { utterances, transfer } = conversationOf(withTransfers(entries, objectsIn(list && call[list])), ending);
      const isScrubbed = list === 'scrubbed_transcript_with_tool_calls';
      return {
        id: own.call_id,
        startedAt: own.start_timestamp,
        actor: own.agent_id ?? own.agent_name,
        utterances: isScrubbed
          ? utterances.map((said) => ({ ...said, text: said.text.replace(PLACEHOLDER, '[PII]') }))
          : utterances,
        transfer,
      };
    });
});

const isPost = ({ event, ...rest }: JsonObject): boolean =>
  typeof event === 'string' &&
  (EVENT.test(event) ? !('call_id' in rest || 'id' in rest) : 'call_id' in objectIn(rest.call));

const post = inside('call', endedCall);
const schema = chosen<FinishedCall | null>((value) => {
  if (isPost(value)) return isAmong(value.event, 'call_ended', 'call_analyzed') ? post : NO_CALL;
  return isAmong(value.call_status, 'registered', 'ongoing') ? NO_CALL : endedCall;
});

export const retell: Platform = {
  recognises: (value) =>
    ('event' in value && isPost(value)) ||
    LISTS.some((key) => key in value) ||
    (['call_id', 'agent_id', 'call_status'].every((key) => key in value) && !Object.values(value).some(Array.isArray)),
  headingOf(value) {
    const call = isPost(value) ? objectIn(value.call) : value;
    return { id: call.call_id, startedAt: call.start_timestamp, actor: call.agent_id };
  },
  schema: () => schema,
  lighten: (key, value) =>
    key === 'words'
      ? objectsIn(value)
          .filter((word) => word.start != null)
          .slice(0, 1)
      : value,
  signature: {
    header: 'X-Retell-Signature',
    proofOf(header, body) {
      const signature = header('x-retell-signature').toLowerCase();
      const [signedAt = ''] = valuesIn(signature, 'v');
      return {
        given: valuesIn(signature, 'd'),
        expected: (secret) => hexHmac(secret, [body, signedAt]),
        signedAt: { time: signedAt, minutes: 5 },
      };
    },
  },
};
