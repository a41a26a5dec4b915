import { randomBytes } from 'node:crypto';
import { decrypt, encrypt } from '../src/sealing/cipher.js';
import { DataKey } from '../src/sealing/data-key.js';

test('no nonce is used twice, though they are drawn many at a time', () => {
  const [key, plain] = [randomBytes(32), Buffer.from('speech')];
  const boxes = Array.from({ length: 1000 }, () => encrypt(key, 'id', plain));
  expect(new Set(boxes.map((box) => box.toString('hex', 0, 12))).size).toBe(1000);
  expect(boxes.map((box) => decrypt(key, 'id', box))).toEqual(Array(1000).fill(plain));
});

test('a digest rests on the second half of the key, and never changes', () => {
  const secret = Buffer.concat([randomBytes(32), Buffer.alloc(32, 1)]);
  expect(new DataKey('id', secret).digest('r1')).toBe('7d3aec76f82fd97091b5028f24e4e498');
  expect(new DataKey().digest('r1')).not.toBe(new DataKey().digest('r1'));
});
