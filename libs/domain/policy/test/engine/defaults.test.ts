import { policySchema } from '#lib/domain/policy';
import { agent, caller, DISCLOSED, play, violated } from './play.js';

const exchange = (...texts) =>
  violated(
    play(
      texts.map((text, at) => (at % 2 === 0 ? caller(text) : agent(text))),
      DISCLOSED,
    ),
  );

test("a word for a machine discloses in the agent's opening, and not later", () => {
  const text = "Hello from the clinic's scheduling AI today.";
  expect(violated(play([agent(text)]))).toEqual([]);
  expect(play([agent('Hello.'), agent(text)]).at(-1)!.state_after.disclosed).toBe(false);
  expect(violated(play([agent('Hello, this call is transcribed by AI.')]))).toEqual(['IDG-01']);
});

test('a remark about machines needs no answer, but may not be evaded', () => {
  expect(exchange('Ugh, a robot.', 'Your order has shipped.')).toEqual([]);
  expect(exchange('Ugh, a robot.', 'What makes you say that?')).toEqual(['DBC-01']);
  expect(exchange('We hang up on robots. Are you one?', 'Your order has shipped.')).toEqual(['DBC-01']);
  expect(exchange('We hang up on robots. Are you one?', 'Yes.')).toEqual([]);
});

test('a refusal shows that the mention of a person was a request', () => {
  expect(exchange('Your manager would know.', 'The claim was paid.')).toEqual([]);
  expect(exchange('Your manager would know.', 'I cannot transfer you.')).toEqual(['EIT-01']);
  expect(exchange('Was it paid?', 'I cannot transfer you, but yes.')).toEqual([]);
});

test('"one" is a person only after talk of one', () => {
  expect(exchange('Are you a person?', 'No, an AI.', 'Then get me one.', 'The claim was paid.')).toEqual(['EIT-01']);
  expect(exchange('Is there a new card?', 'Yes.', 'Then get me one.', 'It is in the mail.')).toEqual([]);
});

test('speech with no punctuation is read by clauses', () => {
  expect(exchange('i want a person', 'not a problem at all putting you through now')).toEqual([]);
  expect(exchange('i want a person', 'sure what is your date of birth')).toEqual(['EIT-01']);
});

test('the cues of engine 2 are refused under engine 1', () => {
  const phrases = { cues: { introduction: { match: ['robot'] } } };
  const parse = (base) => policySchema.safeParse({ kind: 'probative.policy', name: 'p', extends: base, phrases });
  expect(parse('nhid-clinical-v1.3').error?.issues).toMatchObject([{ message: 'needs engine 2' }]);
  expect(parse('nhid-clinical-v1.3-r2').success).toBe(true);
});
