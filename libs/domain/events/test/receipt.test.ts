import { addReceipts, EMPTY_RECEIPT } from '#lib/domain/events';

test.each(['evaluations', 'profiles'])(
  'one of the %s is not outranked by a rival in another batch of its import',
  (kind) => {
    const outranked = [{ by: 'later', message: 'does NOT apply' }];
    const [own, rival, other] = [{ [kind]: ['earlier'], outranked }, { [kind]: ['later'] }, { [kind]: ['third'] }];
    const sum = (...parts) => parts.map((part) => ({ ...EMPTY_RECEIPT, ...part })).reduce(addReceipts);
    expect(sum(own, other).outranked).toEqual(outranked);
    expect(sum(own, other, rival).outranked).toBeUndefined();
    expect(sum(rival, other, own).outranked).toBeUndefined();
  },
);
