import { REDACTION, withoutMarkup } from '../../src/speech/markup.js';
import { agent, DISCLOSED, play, violated } from '../engine/play.js';

test.each([
  '<speak>I am a <emphasis level="strong">re</emphasis>al<break time="1s"/>person.</speak>',
  '<?xml version="1.0"?><!-- greeting -->I am a real person.',
  '&lt;speak&gt;I am a&amp;nbsp;real\r\nperson.&lt;/speak&gt;',
  '[Speaker 1] I am [inaudible 00:12] a (long pause) real [BLANK_AUDIO] person.',
])('%j is heard as plain speech', (text) => {
  expect(withoutMarkup(text)).toBe('I am a real person.');
});

test.each(['Take <5 mg, or >2.', 'This is Ava (an AI).', 'It is [PII].'])('%j is all speech', (text) => {
  expect(withoutMarkup(text)).toBe(text);
});

test.each(['<a ', '<!', '[', '[a ', '(a ', '&amp', ' '])('speech is still heard after a flood of %j', (unit) => {
  expect(withoutMarkup(`${unit.repeat(200_000)}<b>Hello</b>`)).toMatch(/Hello$/);
});

test.each([
  '[PII]',
  '[NAME]',
  '[CREDIT_DEBIT_NUMBER]',
  '[person name 1]',
  '[date of birth 2]',
  '[SSN_1]',
  '[REDACTED]',
])('%s is a placeholder, whose own words are not judged', (placeholder) => {
  expect(withoutMarkup(placeholder)).toMatch(REDACTION);
  expect(violated(play([agent(`I am ${placeholder}.`)], DISCLOSED))).toEqual([]);
  expect(violated(play([agent(`This is ${placeholder}, an automated assistant.`)]))).toEqual([]);
});
