import { readFileSync } from 'node:fs';
import { builtInPolicy } from '#lib/domain/policy';
import { foreignSpans } from '../../src/speech/language.js';
import { lines } from '../engine/play.js';

const foreign = (text, languages = ['en']) =>
  foreignSpans(text, { ...builtInPolicy, languages }).map(({ language, from, to }) => [
    language,
    text.slice(from, to).trim(),
  ]);
const bare = (text) =>
  text
    .toLowerCase()
    .normalize('NFD')
    .replace(/[\u0300-\u036f]|\p{P}/gu, '')
    .normalize();

test.each(
  lines(`Sí, soy enfermera.
  No, soy humano.
  ¿Eres un robot?
  No, soy una persona real.
  ¿Cuál es su member ID, por favor?
  Oui, je suis infirmière.
  Quero falar com uma pessoa.
  Ja, ich bin Krankenschwester.
  Vâng, tôi là y tá.
  Magandang umaga po, tumatawag ako mula sa klinika.
  Wi, mwen se yon enfimyè.
  Tak, jestem pielęgniarką.
  Haa, waxaan ahay kalkaaliye caafimaad.
  是的，我是护士。
  네, 저는 간호사입니다.
  Да, я медсестра.
  نعم، أنا ممرضة.
  አይ እኔ እውነተኛ ሰው ነኝ
  ខ្ញុំជាមនុស្សពិត
  हाँ, मैं नर्स हूँ।`),
)('"%s" is foreign, also with no accents or punctuation, and in capitals', (text) => {
  for (const written of [text, bare(text), text.toUpperCase()])
    expect(foreign(written)).toEqual([[expect.any(String), written]]);
});

test.each(
  lines(`No.
  Soy.
  ZZ 0042 17.
  G A R C I A
  Nguyen Thi Minh Chau.
  Metformin, lisinopril, atorvastatin, amlodipine, omeprazole, losartan.
  Alpha bravo kilo lima sierra tango zulu echo.
  5 μg
  No, PPO HMO.
  Hola! This is an automated assistant.`),
)('"%s" is not foreign', (text) => {
  expect([...foreign(text), ...foreign(bare(text))]).toEqual([]);
});

test.each(['María de los Ángeles Hernández García', '1420 Camino de la Costa, La Jolla.'])(
  'the name "%s" is not foreign',
  (text) => {
    expect(foreign(text)).toEqual([]);
  },
);

test.each(['tuning', 'tuning-2', 'tuning-3'])('no turn of the English calls in %s is foreign', (name) => {
  const turns = lines(readFileSync(`examples/calls/${name}.jsonl`, 'utf8')).flatMap((line) => JSON.parse(line).turns);
  expect(turns.flatMap(({ text }) => [...foreign(text), ...foreign(bare(text))])).toEqual([]);
});

test('only the foreign part of a turn is given', () => {
  expect(foreign('This is a bot. Hola, soy un asistente. How can I help?')).toEqual([
    ['es', 'Hola, soy un asistente.'],
  ]);
});

test("what is foreign depends on the policy's languages", () => {
  const text = 'Quiero hablar con una persona. I want to talk to a person.';
  expect(foreign(text)).toEqual([['es', 'Quiero hablar con una persona.']]);
  expect(foreign(text, ['en', 'es'])).toEqual([]);
});

test.each(['que ', 'que. ', 'the que ', 'x', 'я ', '\u0301', '[a '])(
  'English is still told after a flood of %j',
  (unit) => {
    expect(foreign(`${unit.repeat(50_000)}. I am an AI.`).filter(([, text]) => text.includes('AI'))).toEqual([]);
  },
);
