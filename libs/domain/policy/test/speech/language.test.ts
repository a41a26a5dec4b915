import { readFileSync } from 'node:fs';
import { foreignSpans } from '../../src/speech/language.js';
import { lines } from '../engine/play.js';

const foreign = (text, languages = ['en']) =>
  foreignSpans(text, languages).map(({ language, from, to }) => [language, text.slice(from, to).trim()]);
const bare = (text) =>
  text
    .toLowerCase()
    .normalize('NFD')
    .replace(/[\u0300-\u036f]|\p{P}/gu, '')
    .normalize();

test.each([
  ['es', 'Sí, soy enfermera.'],
  ['es', 'Hola.'],
  ['es', 'Sí. Soy yo. OK.'],
  ['es', '¿Cuál es su member ID, por favor?'],
  ['fr', 'Oui, je suis infirmière.'],
  ['pt', 'Quero falar com uma pessoa.'],
  ['de', 'Ja, ich bin Krankenschwester.'],
  ['vi', 'Vâng, tôi là y tá.'],
  ['tl', 'Opo, nars po ako.'],
  ['ht', 'Wi, mwen se yon enfimyè.'],
  ['nl', 'Ik wil graag met een echte medewerker spreken.'],
  ['zh', '是的，我是护士。'],
  ['ko', '네, 저는 간호사입니다.'],
  ['ru', 'Да, я медсестра.'],
  ['ar', 'نعم، أنا ممرضة.'],
  ['hi', 'हाँ, मैं नर्स हूँ।'],
])('%s is told in "%s", also with no accents or punctuation', (language, text) => {
  expect(foreign(text)).toEqual([[language, text]]);
  expect(foreign(bare(text))).toEqual([[language, bare(text)]]);
});

test.each(
  lines(`No.
  Soy.
  ZZ 0042 17.
  G A R C I A
  María de los Ángeles Hernández García
  1420 Camino de la Costa, La Jolla.
  Nguyen Thi Minh Chau.
  Metformin, lisinopril, atorvastatin, amlodipine, omeprazole, losartan.
  Alpha bravo kilo lima sierra tango zulu echo.
  5 μg
  Hola! This is an automated assistant.`),
)('"%s" is not foreign', (text) => {
  expect([...foreign(text), ...foreign(bare(text))]).toEqual([]);
});

test.each(['tuning', 'tuning-2', 'tuning-3'])('no turn of the English calls in %s is foreign', (name) => {
  const turns = lines(readFileSync(`examples/calls/${name}.jsonl`, 'utf8')).flatMap((line) => JSON.parse(line).turns);
  expect(turns.flatMap(({ text }) => [...foreign(text), ...foreign(bare(text))])).toEqual([]);
});

test('only the foreign part of a turn is given', () => {
  expect(foreign('This is a bot. Hola, soy un asistente. How can I help?')).toEqual([
    ['es', 'Hola, soy un asistente.'],
  ]);
  expect(foreign('this is a bot para espanol diga espanol how can i help')).toEqual([
    ['es', 'para espanol diga espanol'],
  ]);
});

test("what is foreign depends on the policy's languages", () => {
  const text = 'Quiero hablar con una persona. I want to talk to a person.';
  expect(foreign(text, ['es'])).toEqual([['en', 'I want to talk to a person.']]);
  expect(foreign(text, ['en', 'es'])).toEqual([]);
});

test.each(['que ', 'que. ', 'the que ', 'x', 'я ', '\u0301', '[a '])(
  'English is still told after a flood of %j',
  (unit) => {
    expect(foreign(`${unit.repeat(50_000)}. I am an AI.`).filter(([, text]) => text.includes('AI'))).toEqual([]);
  },
);
