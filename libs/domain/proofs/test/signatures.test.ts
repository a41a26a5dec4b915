import { createHash, generateKeyPairSync, verify } from 'node:crypto';
import {
  cosign,
  formatVerifierKey,
  openCheckpoint,
  openNote,
  openStatement,
  parseCheckpoint,
  parseNote,
  parseVerifierKeys,
  ProofError,
  rawKey,
  sha256,
  signCheckpoint,
  signNote,
  signStatement,
  splitNotes,
} from '#lib/domain/proofs';

const NAME = 'ledger.example/a';
const [ours, theirs] = [1, 2].map(() => generateKeyPairSync('ed25519'));
const keys = [{ name: NAME, key: ours.publicKey }];
const pemOf = (key) => key.export({ format: 'pem', type: key.type === 'private' ? 'pkcs8' : 'spki' });

describe('a verifier key', () => {
  const line = formatVerifierKey(NAME, ours.publicKey);

  test('has the id that its name and key give', () => {
    const id = createHash('sha256').update(`${NAME}\n\x01`).update(rawKey(ours.publicKey)).digest('hex');
    expect(line.startsWith(`${NAME}+${id.slice(0, 8)}+`)).toBe(true);
  });

  test('may hold a plus in its base64', () => {
    let key;
    do key = generateKeyPairSync('ed25519').publicKey;
    while (formatVerifierKey(NAME, key).split('+').length === 3);
    expect(parseVerifierKeys(formatVerifierKey(NAME, key))[0].key.equals(key)).toBe(true);
  });

  test('is read from lines with any ends, or from PEM with no name', () => {
    expect(parseVerifierKeys(`${line}\r\n\r\n${line}`).map(({ name }) => name)).toEqual([NAME, NAME]);
    const read = parseVerifierKeys(pemOf(theirs.publicKey) + pemOf(ours.publicKey));
    expect(read.map(({ name, key }) => [name, key.equals(ours.publicKey)])).toEqual([
      [null, false],
      [null, true],
    ]);
  });

  test.each([
    ['holds no key', '\n'],
    ['line 2 is not', `${line}\n${line.slice(0, -4)}`],
    ['does not belong', `x${line}`],
    ['private key', pemOf(ours.privateKey)],
    ['not an Ed25519 public key', pemOf(generateKeyPairSync('x25519').publicKey)],
  ])('is refused: %s', (message, text) => expect(() => parseVerifierKeys(text)).toThrow(message));
});

describe('a note', () => {
  const TEXT = 'première\n\nsecond\n';
  const note = signNote(TEXT, NAME, ours.privateKey);
  const foreign = signNote(TEXT, NAME, theirs.privateKey);
  const signatureOf = (signed) => signed.slice(signed.lastIndexOf('— '));

  test('splits at its last blank line, and ignores unknown keys', () => {
    expect(openNote(foreign + signatureOf(note), keys)).toBe(TEXT);
  });

  test('is refused with any one character changed', () => {
    for (let at = 0; at < note.length; at++) {
      const changed = note.slice(0, at) + (note[at] === 'A' ? 'B' : 'A') + note.slice(at + 1);
      expect(() => openNote(changed, keys)).toThrow(ProofError);
    }
  });

  test.each([
    ['not signed by any', foreign],
    ['not signed by any', signNote(TEXT, 'another', ours.privateKey)],
    ['signature is wrong', note + signatureOf(signNote('other\n', NAME, ours.privateKey))],
    ['not a signed note', signNote('bell\x07\n', NAME, ours.privateKey)],
    ['too many', note + signatureOf(foreign).repeat(100)],
  ])('is refused: %s', (message, text) => expect(() => openNote(text, keys)).toThrow(message));
});

describe('a checkpoint', () => {
  const checkpoint = { origin: NAME, shard: 3, size: 12, root: sha256('root') };
  const root = checkpoint.root.toString('base64');
  const note = signCheckpoint(checkpoint, ours.privateKey);

  test('is three signed lines', () => {
    expect(openNote(note, keys)).toBe(`${NAME}/3\n12\n${root}\n`);
    expect(openCheckpoint(note, keys)).toEqual(checkpoint);
  });

  test.each([
    `a\n1\n${root}\n`,
    `a/01\n1\n${root}\n`,
    'a/0\n1\nAAAA\n',
    ...['01', '-1', '1e3', '9007199254740993'].map((size) => `a/0\n${size}\n${root}\n`),
  ])('%j is refused', (text) => expect(() => parseCheckpoint(text)).toThrow(ProofError));

  test('is found again in a file that an editor has saved', () => {
    expect(splitNotes(`\uFEFF${note}\n${note}${note.trimEnd()}`.replaceAll('\n', '\r\n'))).toEqual([note, note, note]);
    expect(() => splitNotes('\n')).toThrow('no checkpoint');
  });
});

describe('keys and pins read the same', () => {
  const signed = (shard) => signCheckpoint({ origin: NAME, shard, size: 12, root: sha256('root') }, ours.privateKey);
  const cosigned = (note) => note + cosign(parseNote(note).text, 'w.example', theirs.privateKey, 1e12);
  const notes = [cosigned(signed(0)), signed(1), cosigned(signed(2))];
  const verifierKey = formatVerifierKey(NAME, ours.publicKey);

  test.each([
    ['with trailing spaces', (text) => text.replaceAll('\n', ' \t\n')],
    ['indented, with no-break spaces', (text) => text.replace(/^/gm, '\u00a0  ').replaceAll('— ', '—\u00a0')],
    [
      'quoted twice in a reply',
      (text) => `Hi,\n\nOn Monday, Ops wrote:\n${text.replace(/^/gm, '> > ')}\n-- \nAudit team`,
    ],
    ['with lines doubled', (text) => text.replaceAll('\n', '\r\n\r\n')],
    ['with no blank lines, and old line ends', (text) => text.replace(/\n+/g, '\r')],
    ['wrapped at a space', (text) => text.replace(/ (?=\S{80})/g, '\n')],
    ['wrapped anywhere', (text) => text.replace(/.{60}/g, '$&\n')],
    ...['--', '-', '–', 'â€”', '?'].map((dash) => [`with the dash as ${dash}`, (text) => text.replaceAll('—', dash)]),
    ['in a fence, with invisible marks', (text) => `\uFEFF\`\`\`\n${text.replaceAll('\n', '\u200b\n')}\`\`\``],
  ])('%s', (_, mangled) => {
    expect(splitNotes(mangled(notes.join('')))).toEqual(notes);
    for (const text of [`${verifierKey}\n`, pemOf(ours.publicKey)])
      expect(parseVerifierKeys(mangled(text)).map(({ key }) => key.equals(ours.publicKey))).toEqual([true]);
  });

  test('but none is passed over because it was cut short', () => {
    const text = signed(0) + signed(1);
    for (let end = signed(0).length + `${NAME}/1`.length; end < text.length - 1; end++)
      expect(() => splitNotes(text.slice(0, end))).toThrow('line 6 is not');
  });

  test('and a key that is commented out, or talked about, is not trusted', () => {
    expect(() => parseVerifierKeys(`# ${verifierKey}`)).toThrow('holds no key');
    expect(() => parseVerifierKeys(`Stop using ${verifierKey}`)).toThrow('line 1 is not');
  });
});

describe('a DSSE envelope', () => {
  const body = Buffer.from('é???>>>');
  const envelope = signStatement(body, ours.privateKey);
  const [{ keyid, sig }] = envelope.signatures;

  test('signs the type and the body, with their lengths in bytes', () => {
    const signed = Buffer.from('DSSEv1 28 application/vnd.in-toto+json 8 é???>>>');
    expect(verify(null, signed, ours.publicKey, Buffer.from(sig, 'base64'))).toBe(true);
  });

  test.each(['base64', 'base64url'])('opens in %s', (alphabet) => {
    expect(envelope.payload).toMatch(/[+/]/);
    const signatures = [{ keyid, sig: Buffer.from(sig, 'base64').toString(alphabet) }];
    expect(openStatement({ ...envelope, payload: body.toString(alphabet), signatures }, keys)).toEqual(body);
  });

  test.each([
    ['in-toto statement', { payloadType: 'text/plain' }],
    ['in base64', { payload: `!${envelope.payload}` }],
    ['signature is wrong', { payload: 'e30=' }],
    ['signature is wrong', { signatures: [{ keyid, sig: '' }] }],
    ['not signed by any', { signatures: [] }],
    ['not signed by any', signStatement(body, theirs.privateKey)],
  ])('is refused: %s', (message, change) =>
    expect(() => openStatement({ ...envelope, ...change }, keys)).toThrow(message),
  );
});
