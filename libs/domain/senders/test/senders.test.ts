import { range } from 'es-toolkit';
import fc from 'fast-check';
import { senderProblems } from '#lib/domain/findings';
import { accountOf, declarationDraft, numberMembersOf, receivedDrafts, SenderTally } from '#lib/domain/senders';
import { anEvent } from '../../events/test/envelopes.js';

const numbered = fc.record({
  sequence: fc.integer({ min: 1, max: 30 }),
  mark: fc.constantFrom('', 'aaaaaaaa', 'bbbbbbbb'),
});
const message = fc.oneof(fc.array(numbered, { minLength: 1 }), fc.integer({ min: 1, max: 40 }));

test('gaps and reused numbers are those of the set that arrived, in any order', () => {
  fc.assert(
    fc.property(fc.array(message), (messages) => {
      const tally = SenderTally.empty('s');
      for (const each of messages) {
        const drafts = Array.isArray(each)
          ? receivedDrafts(each.map((n) => ({ ...n, sender: 's' })))
          : [declarationDraft('s', each)];
        for (const draft of drafts) tally.add(anEvent(draft));
      }
      const numbers = messages.filter(Array.isArray).flat();
      const marksOf = (n) => new Set(numbers.filter(({ sequence }) => sequence === n).map(({ mark }) => mark));
      const all = range(1, 1 + Math.max(0, ...messages.flat().map((each) => each.sequence ?? each)));
      const { missing, missingCount, reused, received } = accountOf(tally);
      const absent = all.filter((n) => marksOf(n).size === 0);
      expect(missing.flatMap(({ from, to }) => range(from, to + 1))).toEqual(absent);
      expect(missing.filter(({ from }) => absent.includes(from - 1))).toEqual([]);
      expect([missingCount, received]).toEqual([absent.length, all.length - absent.length]);
      expect(reused).toEqual(all.filter((n) => marksOf(n).has('aaaaaaaa') && marksOf(n).has('bbbbbbbb')));
    }),
    { seed: 20 },
  );
});

test("a record's other members stay as they were written, each on its line", () => {
  const members = fc.shuffledSubarray([
    '"a": 12345678901234567890',
    '"sender":"x"',
    '"b" : {"sequence": 1,\n"c": ","}',
    '"sequence"\n: 4',
  ]);
  fc.assert(
    fc.property(members, fc.constantFrom(',', ' ,\n  '), (chosen, comma) => {
      const text = `{ ${chosen.join(comma)}\n}`;
      const { sender, sequence, ...others } = JSON.parse(text);
      const found = numberMembersOf(Buffer.from(text), 64);
      if (sequence === undefined) return expect(found).toBeNull();
      const rest = found.rest.toString();
      expect([found.members, JSON.parse(rest)]).toEqual([{ sender, sequence }, others]);
      const lineOf = (within, part) => within.slice(0, within.lastIndexOf(part)).split('\n').length;
      for (const part of [...chosen.filter((each) => !each.startsWith('"se')), '}'])
        expect([rest.includes(part), lineOf(rest, part)]).toEqual([true, lineOf(text, part)]);
    }),
    { seed: 20 },
  );
});

test.each([
  ['OPEN', [['10:00', null]]],
  ['RESOLVED', [['10:00', '10:30']]],
  [
    'REGRESSED',
    [
      ['10:00', '10:30'],
      ['10:26', null],
    ],
  ],
  [
    'OPEN',
    [
      ['10:00', '10:30'],
      ['10:20', null],
    ],
  ],
  [
    'OPEN',
    [
      ['10:00', null],
      ['10:10', '10:20'],
      ['11:00', null],
    ],
  ],
])('a finding is %s after gaps that began and ended at %j', (status, spans) => {
  const at = (clock) => clock && `2026-05-01T${clock}:00.000Z`;
  const lapses = spans.map(([since, filled], i) => {
    return {
      sender: 's',
      eventId: `e${i}`,
      from: i,
      to: i,
      count: 1,
      missing: Number(!filled),
      since: at(since),
      filledAt: at(filled),
    };
  });
  expect(senderProblems(lapses)).toMatchObject([{ status, occurrenceCount: spans.length }]);
});
