import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { canonicalJson } from '#lib/domain/events';
import { builtInPolicy, INITIAL_STATE, policySchema } from '#lib/domain/policy';
import { agent, caller, play, tuningCalls, violated } from '../engine/play.js';

const extending = (changes) => ({ kind: 'probative.policy', name: 'mine', extends: builtInPolicy.name, ...changes });
const problems = (document) =>
  policySchema.safeParse(document).error?.issues.map(({ path, message }) => `${path.join('.')}: ${message}`);
const strict = policySchema.parse(parse(readFileSync('examples/policies/strict.yaml', 'utf8')));

test.each([builtInPolicy, strict])(
  '$name is spelled out, and decides alike when read back with sorted keys',
  (policy) => {
    const readBack = policySchema.parse(JSON.parse(canonicalJson(policy)));
    expect(readBack).toEqual(policy);
    for (const { turns } of tuningCalls())
      expect(play(turns, INITIAL_STATE, readBack)).toEqual(play(turns, INITIAL_STATE, policy));
  },
);

test('an extension changes only what it names', () => {
  expect(policySchema.parse(extending({ switches: { bot_to_bot: false } }))).toEqual({
    ...builtInPolicy,
    name: 'mine',
    switches: { ...builtInPolicy.switches, bot_to_bot: false },
  });
});

test('a list is replaced, or edited with add and remove', () => {
  const { phrases } = policySchema.parse(
    extending({ phrases: { fillers: ['eh'], classes: { someone: { add: ['folks'], remove: ['anyone'] } } } }),
  );
  expect([phrases.fillers, phrases.classes.someone]).toEqual([['eh'], ['someone', 'folks']]);
});

const withPattern = (pattern) => extending({ phrases: { cues: { opt_out: { match: [pattern] } } } });

test.each([
  [withPattern('stop @nothing'), 'phrases.cues.opt_out.match.0: there is no word class "nothing"'],
  [withPattern('(a+)+'), 'phrases.cues.opt_out.match.0: "(a+)+" is neither a lower-case word nor a number shape'],
  [withPattern('~3 stop'), 'phrases.cues.opt_out.match.0: a pattern needs a required word before any gap'],
  [withPattern('a '.repeat(17)), 'phrases.cues.opt_out.match.0: a pattern has at most 16 steps'],
  [extending({ phrases: { classes: { mine: ['Bot'] } } }), 'phrases.classes.mine: "Bot" is neither'],
  [extending({ phrases: { fillers: { remove: ['zz'] } } }), 'phrases.fillers.remove.0: is not in the list'],
  [extending({ switches: { typo: true } }), 'switches: Unrecognized key: "typo"'],
  [extending({ extends: 'other' }), 'extends: '],
  [extending({ engine: 3 }), 'engine: '],
  [{ ...builtInPolicy, messages: undefined }, 'messages: '],
])('a bad document is refused with place and cause (%#)', (document, problem) => {
  expect(problems(document)).toEqual([expect.stringContaining(problem)]);
});

test.each([
  ['a vague disclosure', [agent("I'm a virtual assistant.")], 'IDG-01'],
  ['data in the disclosing turn', [agent("I'm an AI. What is the NPI?")], 'PDX-01'],
  ['a greeting that asks for data', [caller('Claims, your NPI please?')], 'PDX-01'],
  ["a patient's name", [caller("The patient's name is Martin.")], 'PDX-01'],
  ['a call back', [agent("I'm an AI."), caller('Human!'), agent('A nurse will call you back.')], 'EIT-01'],
  ['a delayed transfer', [agent("I'm an AI."), caller('Human!'), agent('Which department?')], 'EIT-01'],
])('only the strict example objects to %s', (_, turns, control) => {
  expect(violated(play(turns))).toEqual([]);
  expect(violated(play(turns, INITIAL_STATE, strict))).toEqual([control]);
});
