import twilio from 'twilio';
import { builtInPolicy } from '#lib/domain/policy';
import { startServer } from '../support/server.js';
import { DISCLOSURE, newSession } from '../support/turns.js';

// Twilio's own library signs these requests. Nothing is sent to Twilio, or to the public address.
const TOKEN = 'a-token-for-tests';
const SHARED_KEY = 'a-shared-key-for-tests';
const PUBLIC_URL = 'https://voice.example/probative';

let server;
let session;

beforeAll(async () => {
  server = await startServer({
    env: {
      TWILIO_AUTH_TOKEN: TOKEN,
      PROBATIVE_TWILIO_SECRET: SHARED_KEY,
      PROBATIVE_PUBLIC_URL: `${PUBLIC_URL}/`,
      PROBATIVE_ESCALATION_NUMBER: '+15555550142',
      PROBATIVE_POLICY: 'marked-up',
      PROBATIVE_DECISION_TIMEOUT_MS: '60000',
    },
  });
  const messages = { disclosure: 'R&D bot </Say><Hangup/>' };
  await server.send({ kind: 'probative.policy', name: 'marked-up', extends: builtInPolicy.name, messages });
});
beforeEach(() => {
  session = newSession(server);
});
afterAll(() => server.stop());

const signed = (fields, { token = TOKEN, base = PUBLIC_URL, query = '' } = {}) => ({
  'x-twilio-signature': twilio.getExpectedTwilioSignature(token, `${base}/voice/process${query}`, {
    CallSid: session.id,
    ...fields,
  }),
});
const say = (SpeechResult) => session.speak({ SpeechResult }, { headers: signed({ SpeechResult }) });

test.each([PUBLIC_URL, 'https://voice.example:443/probative'])('a signature over %s is accepted', async (base) => {
  const fields = { SpeechResult: 'Café & co + 100%', Caller: '+15555550101', CallStatus: 'in-progress', msg: '' };
  const query = '?speaker=caller&actor_id=desk%201';
  expect((await session.speak(fields, { query, headers: signed(fields, { base, query }) })).status).toBe(200);
  expect(await session.traces()).toMatchObject([
    { actor_id: 'desk 1', input: { speaker: 'caller', text: fields.SpeechResult } },
  ]);
});

test('a field that is repeated is signed as Twilio signs it', async () => {
  const headers = { 'content-type': 'application/x-www-form-urlencoded', ...signed({ Tag: ['b', 'a', 'b'] }) };
  expect((await server.post('/voice/process', `CallSid=${session.id}&Tag=b&Tag=a&Tag=b`, headers)).status).toBe(200);
});

test('a signature that is missing, or made for anything else, gets 403 and writes nothing', async () => {
  const fields = { SpeechResult: 'Morning.' };
  const attempts = [
    {},
    { headers: signed(fields, { token: 'another' }) },
    { headers: signed(fields, { base: 'https://other.example/probative' }) },
    { headers: signed({ SpeechResult: 'Evening.' }) },
    { headers: signed(fields), query: '?speaker=caller' },
  ];
  for (const attempt of attempts) expect((await session.speak(fields, attempt)).status).toBe(403);
  expect(await session.events()).toEqual([]);
});

test("a policy's message stays text, and speech is never echoed", async () => {
  const { text } = await say('<Dial>marmalade</Dial>');
  expect(text).toContain('<Say>R&#38;D bot &#60;/Say&#62;&#60;Hangup/&#62;</Say><Gather');
  expect(text).not.toContain('marmalade');
});

test('a request for a person dials the escalation number', async () => {
  await say(DISCLOSURE);
  expect((await say('Let me talk to a real person.')).text).toContain('</Say><Dial>+15555550142</Dial></Response>');
});

test("a shared key's SHA-256 signature is accepted, also over a body of JSON", async () => {
  const body = JSON.stringify({ CallSid: session.id, SpeechResult: DISCLOSURE });
  const path = `/voice/process?bodySHA256=${twilio.getExpectedBodyHash(body)}`;
  const headers = {
    'x-twilio-signature': twilio.getExpectedTwilioSignature(SHARED_KEY, PUBLIC_URL + path, {}, 'HMAC_SHA256'),
    'x-twilio-webhooks-signature-settings': 'key=k1,algorithm=HMAC_SHA256',
  };
  expect((await server.post(path, `${body} `, headers)).status).toBe(403);
  expect((await server.post(path, body, headers)).status).toBe(200);
  expect(await session.traces()).toMatchObject([{ input: { text: DISCLOSURE } }]);
});
