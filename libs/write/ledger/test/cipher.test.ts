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
  expect(new DataKey('id', secret).digest('identity', 'r1')).toBe('2e066a56075ea6d7146fc093f62430aa');
  expect(new DataKey().digest('identity', 'r1')).not.toBe(new DataKey().digest('identity', 'r1'));
});

test('sealed events do not show that they say the same, nor confirm a guess that was sent as an id', () => {
  const key = new DataKey();
  const sealed = (identity) =>
    key.seal({
      id: 'id',
      salt: randomBytes(16),
      identity,
      details: { sameness: 'said', link: 'said' },
      data: Buffer.alloc(0),
    });
  const [first, again, second, guess] = ['r1', 'r1', 'r2', 'said'].map(sealed);
  expect(again.details.sameness).toBe(first.details.sameness);
  expect(new Set([first.details.sameness, second.details.sameness, first.details.link, guess.identity]).size).toBe(4);
});
