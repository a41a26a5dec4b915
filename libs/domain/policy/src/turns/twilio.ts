import { createHmac } from 'node:crypto';
import { uniq } from 'es-toolkit';
import { z } from 'zod';
import { compareText, groupBy, nameSchema, sha256Hex } from '#lib/domain/events';
import { COUNTERPARTIES } from '../engine/types.js';
import { isSameSecret, valuesIn, type RequestHeaders, type SignatureFault } from '../platforms/signatures.js';
import { builtInPolicy } from '../policies/built-in.js';
import { traceOf } from './trace.js';
import { codeSchema, pendingTurn, type PendingTurn } from './turn-request.js';
import { spokenTwiml } from './twiml.js';

const codeList = z
  .string()
  .transform((list) =>
    list
      .split(',')
      .map((code) => code.trim())
      .filter(Boolean),
  )
  .pipe(z.array(codeSchema).max(64));

/** Twilio's two fields. The rest are Probative's own, and may also be put in the webhook's query. */
export const voiceFormSchema = z.object({
  CallSid: nameSchema,
  SpeechResult: z.string().default(''),
  speaker: z.enum(['agent', 'caller']).optional(),
  actor_id: nameSchema.optional(),
  policy_version: nameSchema.optional(),
  subject_ref: z.string().max(200).optional(),
  counterparty_type: z.enum(COUNTERPARTIES).optional(),
  escalation_path_available: z.stringbool().optional(),
  deceptive_artifact_flags: codeList.optional(),
});

export const keyHeadersSchema = z.object({
  'idempotency-key': nameSchema.optional(),
  'i-twilio-idempotency-token': nameSchema.optional(),
});

export function voiceTurn(
  { CallSid, SpeechResult, ...fields }: z.infer<typeof voiceFormSchema>,
  headers: z.infer<typeof keyHeadersSchema>,
  { newId, canDial }: { newId: string; canDial: boolean },
): PendingTurn {
  // With no key each post is a new turn, so that saying "yes" twice loses nothing.
  const key = headers['idempotency-key'] ?? headers['i-twilio-idempotency-token'];
  // With no number to dial, this route has no way to reach a person.
  fields.escalation_path_available ??= canDial;
  const request = { ...fields, session_id: CallSid, request_id: key ?? newId, text: SpeechResult };
  return { ...pendingTurn(request, 'voice'), requestIdGenerated: key === undefined };
}

export const UNAVAILABLE_TWIML = spokenTwiml(builtInPolicy.messages.unavailable);

/** The TwiML for a stored trace, which may have come by another route. */
export function voiceReply(data: Buffer): string {
  const trace = traceOf({ data });
  return trace ? (trace.twiml ?? spokenTwiml(trace.message)) : UNAVAILABLE_TWIML;
}

/** The addresses that Twilio's own library tries: with and without the port, and with the query encoded anew. */
function spellingsOf(url: string): string[] {
  const normal = URL.canParse(url) ? new URL(url).href : url;
  const queryStart = normal.indexOf('?') + 1;
  const query = [...groupBy([...new URLSearchParams(normal.slice(queryStart))], ([name]) => name).values()].flat();
  const encoded = normal.slice(0, queryStart) + query.map((pair) => pair.map(encodeURIComponent).join('=')).join('&');
  return uniq([url, normal, ...(queryStart > 0 ? [encoded] : [])]).flatMap((spelling) => {
    const [, scheme, host, port, rest] = /^(https?:\/\/)([^/]*?)(:\d{1,5})?(\/.*)$/s.exec(spelling) ?? [];
    if (!scheme) return [spelling];
    return ['', port ?? (scheme === 'https://' ? ':443' : ':80')].map((each) => [scheme, host, each, rest].join(''));
  });
}

/** Each field's name and distinct values, sorted. */
const signedFields = (form: URLSearchParams): string =>
  [...form]
    .sort(([a, x], [b, y]) => compareText(a, b) || compareText(x, y))
    .filter(([name, value], i, all) => name !== all[i - 1]?.[0] || value !== all[i - 1]?.[1])
    .flat()
    .join('');

const sign = (secret: string, text: string, hash = 'sha1'): string =>
  createHmac(hash, secret).update(text).digest('base64');

/** Twilio signs the full URL followed by the form's fields. */
export const twilioSignature = (token: string, url: string, form: URLSearchParams): string =>
  sign(token, url + signedFields(form));

const HASHES = new Map([
  ['HMAC_SHA1', 'sha1'],
  ['HMAC_SHA256', 'sha256'],
]);

/** Why a post is refused, or null if one of the secrets signed it. Twilio signs no time. */
export function twilioSignatureFault(
  { url, headers, body }: { url: string; headers: RequestHeaders; body: Buffer },
  secrets: string[],
): SignatureFault | null {
  const signature = String(headers['x-twilio-signature'] ?? '');
  if (signature === '') return 'unsigned';
  const [algorithm] = valuesIn(String(headers['x-twilio-webhooks-signature-settings'] ?? ''), 'algorithm');
  const hash = HASHES.get(algorithm?.toUpperCase() || 'HMAC_SHA1');
  // A body that is no form is covered by its digest in the address.
  const digest = new URLSearchParams(url.slice(url.indexOf('?') + 1)).get('bodySHA256');
  if (hash === undefined || (digest !== null && !isSameSecret(digest, sha256Hex(body)))) return 'wrong';
  const fields = digest === null ? signedFields(new URLSearchParams(body.toString())) : '';
  const isRight = (spelling: string): boolean =>
    secrets.some((secret) => isSameSecret(sign(secret, spelling + fields, hash), signature));
  return spellingsOf(url).some(isRight) ? null : 'wrong';
}
