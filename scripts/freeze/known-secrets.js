// A frozen store's keys are made from these bytes, so that the tests can make them again and no secret is committed.
export const KNOWN_BYTES = Buffer.alloc(32, 'frozen');

export const knownApiKey = (id) => `pbk_${id}_${KNOWN_BYTES.toString('base64url')}`;

/** The master key's file after one rotation. */
export const KNOWN_MASTER_KEY = `probative-speech-key 000002 ${KNOWN_BYTES.toString('base64url')}\n`;
