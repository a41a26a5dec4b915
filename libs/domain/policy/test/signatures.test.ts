import twilio from 'twilio';
import { PLATFORMS, signatureFault, twilioSignatureFault } from '#lib/domain/policy';

const [BODY, SECRET, NOW, MINUTE] = ['{"note":"café"}', 'a-secret', 1788271200000, 60_000];
const TIMED = '4ce48761e4c47ecee07c4cf727033298da3cd499f43c83ee2b05ad6b111d3ad9';

// retell-sdk 5.66.1 signed Retell's, and @elevenlabs/elevenlabs-js 2.77.0, which cannot sign, verified ElevenLabs'.
// The others have no library that does either, so OpenSSL made them.
describe.each([
  [
    'retell',
    { 'x-retell-signature': `v=${NOW},d=b5d1a392295f65a235a33b4f603c67579849712cdc416a04ba850ea47a8f6729` },
    5,
  ],
  ['elevenlabs', { 'elevenlabs-signature': `t=${NOW / 1000},v0=${TIMED}` }, 30],
  ['vapi', { 'x-signature': TIMED, 'x-timestamp': `${NOW / 1000}` }, 5],
  ['bland', { 'x-webhook-signature': 'ddb779da9e0b03f775acc1e2ce6a25d8448e63648e966fb26fd98a3f2cdaf72f' }, null],
])('%s', (platform, signed, minutes) => {
  const fault = ({ headers = signed, body = BODY, secrets = ['older', SECRET], now = NOW }) =>
    signatureFault(PLATFORMS[platform].signature, { headers, body: Buffer.from(body) }, secrets, now);

  test('takes a post that one of the secrets signed, and no other', () => {
    expect([{}, { body: `${BODY} ` }, { secrets: ['older'] }, { headers: {} }].map(fault)).toEqual([
      null,
      'wrong',
      'wrong',
      'unsigned',
    ]);
  });

  test(minutes ? `takes it for ${minutes} minutes, and its time cannot be changed` : 'signs no time', () => {
    const span = (minutes ?? 1000) * MINUTE;
    const late = minutes && 'stale';
    expect([span, span + 1, -span - 1].map((ms) => fault({ now: NOW + ms }))).toEqual([null, late, late]);
    const headers = JSON.parse(JSON.stringify(signed).replace('1788271200', '1788271201'));
    expect(fault({ headers })).toBe(minutes && 'wrong');
  });
});

test("Vapi's plain secret is taken too", () => {
  const fault = (secret) =>
    signatureFault(
      PLATFORMS.vapi.signature,
      { headers: { 'x-vapi-secret': secret }, body: Buffer.from(BODY) },
      [SECRET],
      NOW,
    );
  expect([SECRET, 'other', ''].map(fault)).toEqual([null, 'wrong', 'unsigned']);
});

describe('Twilio', () => {
  const form = { CallSid: 'CA1', SpeechResult: 'Café & co' };
  const fault = (url, signature, { algorithm = undefined, body = new URLSearchParams(form).toString() } = {}) => {
    const settings = algorithm && { 'x-twilio-webhooks-signature-settings': `key=k1,algorithm=${algorithm}` };
    return twilioSignatureFault(
      { url, headers: { 'x-twilio-signature': signature, ...settings }, body: Buffer.from(body) },
      [SECRET],
    );
  };

  test('an address is accepted just when its own library accepts it', () => {
    const queries = [
      '',
      "?a=o'b",
      '?a=o%27b',
      '?a=x+y&b=1&a=%2f',
      '?a=x%20y&a=%2F&b=1',
      '?a=é',
      '?a=%C3%A9',
      '?a',
      '?a=',
    ];
    const urls = ['v.example', 'v.example:443', 'v.example:8443'].flatMap((host) =>
      queries.map((query) => `https://${host}/voice/process${query}`),
    );
    for (const signed of urls) {
      const signature = twilio.getExpectedTwilioSignature(SECRET, signed, form);
      expect([signed, urls.filter((url) => fault(url, signature) === null)]).toEqual([
        signed,
        urls.filter((url) => twilio.validateRequest(SECRET, signature, url, form)),
      ]);
    }
  });

  test('the settings header names the algorithm', () => {
    const url = 'https://v.example/voice/process';
    const signature = twilio.getExpectedTwilioSignature(SECRET, url, form, 'HMAC_SHA256');
    const algorithms = ['HMAC_SHA256', 'HMAC_SHA1', 'HMAC_MD5', undefined];
    expect(algorithms.map((algorithm) => fault(url, signature, { algorithm }))).toEqual([
      null,
      'wrong',
      'wrong',
      'wrong',
    ]);
  });

  test('bodySHA256 covers a body of JSON', () => {
    const url = `https://v.example/voice/process?bodySHA256=${twilio.getExpectedBodyHash(BODY)}`;
    const signature = twilio.getExpectedTwilioSignature(SECRET, url, {});
    expect([BODY, '{}', ''].map((body) => fault(url, signature, { body }))).toEqual([null, 'wrong', 'wrong']);
  });
});
