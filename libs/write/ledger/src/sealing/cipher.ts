import { createCipheriv, createDecipheriv, randomBytes, type CipherKey } from 'node:crypto';

export const KEY_BYTES = 32;
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

let nonces = Buffer.alloc(0);

/** Drawing one costs as much as drawing hundreds. */
function newNonce(): Buffer {
  nonces = nonces.length > NONCE_BYTES ? nonces.subarray(NONCE_BYTES) : randomBytes(256 * NONCE_BYTES);
  return nonces.subarray(0, NONCE_BYTES);
}

/** AES-256-GCM. The result opens only together with the same `boundTo`. */
export function encrypt(key: CipherKey, boundTo: string, plain: Buffer): Buffer {
  const nonce = newNonce();
  const cipher = createCipheriv('aes-256-gcm', key, nonce).setAAD(Buffer.from(boundTo));
  return Buffer.concat([nonce, cipher.update(plain), cipher.final(), cipher.getAuthTag()]);
}

/** Null if the bytes were altered, or made with another key or for something else. */
export function decrypt(key: CipherKey, boundTo: string, box: Buffer): Buffer | null {
  if (box.length < NONCE_BYTES + TAG_BYTES) return null;
  const decipher = createDecipheriv('aes-256-gcm', key, box.subarray(0, NONCE_BYTES), { authTagLength: TAG_BYTES });
  decipher.setAAD(Buffer.from(boundTo)).setAuthTag(box.subarray(-TAG_BYTES));
  const plain = decipher.update(box.subarray(NONCE_BYTES, -TAG_BYTES));
  try {
    decipher.final();
    return plain;
  } catch {
    return null;
  }
}
