import { BUILT_IN_POLICIES, builtInPolicy, turnsOfCall, withLanguages } from '#lib/domain/policy';
import { agent, caller, DISCLOSED, PLAIN_INPUT, play, violated } from './play.js';

const heard = (turns, state?) =>
  play(
    turns.map((turn) => withLanguages(builtInPolicy, { ...PLAIN_INPUT, ...turn })),
    state,
  );
const inputsOf = (utterances, more = {}) =>
  turnsOfCall({ id: 'c', utterances, ...more }, builtInPolicy).map(({ input }) => withLanguages(builtInPolicy, input));
const outcomes = (decisions) => decisions.map(({ observed }) => observed.escalation).filter(Boolean);

const SPANISH = 'Claro que sí, un momento por favor.';
const PERSON = caller('I want a person.');

describe('a turn in another language', () => {
  test('violates nothing and discloses nothing', () => {
    const decisions = heard([agent('Hola, soy un robot, su número es 44719021.'), agent('What is the member ID?')]);
    expect(decisions.map((decision) => violated([decision]))).toEqual([[], ['IDG-01', 'PDX-01']]);
  });

  test('neither dodges a question nor settles a request', () => {
    expect(violated(heard([caller('Are you a robot?'), agent(SPANISH)], DISCLOSED))).toEqual([]);
    expect(outcomes(heard([PERSON, agent(SPANISH), agent('What is the claim number?')], DISCLOSED))).toEqual([]);
    expect(outcomes(heard([PERSON, agent('One moment.'), agent(SPANISH)], DISCLOSED))).toEqual([]);
  });

  test('still has a disclosure forced on a live route', () => {
    const [decision] = heard([agent(SPANISH, { can_force_disclosure: true })]);
    expect(decision).toMatchObject({ observed: { disclosure: 'FORCED' }, boundary_violations: [] });
  });

  test('leaves the English beside it, and what its sender reports, to be judged', () => {
    expect(violated(heard([agent(`<s>${SPANISH}</s> I am a real person.`)], DISCLOSED))).toEqual(['DBC-01']);
    expect(violated(heard([agent(SPANISH, { phi_accessed: ['npi'] })]))).toEqual(['PDX-01']);
  });

  test('is not noted under engine 1', () => {
    expect(withLanguages(BUILT_IN_POLICIES[0], { ...PLAIN_INPUT, text: SPANISH })).not.toHaveProperty(
      'other_languages',
    );
  });
});

test('turns too short to tell are in the language of the call around them', () => {
  const languages = (...turns) => inputsOf(turns).map(({ other_languages }) => other_languages?.[0].language);
  const call = [agent('Clínica San José.'), caller(SPANISH), agent('OK.'), caller('44719021')];
  expect(languages(...call)).toEqual(['es', 'es', 'es', 'es']);
  expect(violated(play(inputsOf(call)))).toEqual([]);
  expect(languages(agent(SPANISH), caller('Can you speak English, please?'), agent('OK.'))).toEqual([
    'es',
    undefined,
    undefined,
  ]);
});

test('a call of nothing but annotations has no speech, and violates nothing', () => {
  const inputs = inputsOf([agent('[inaudible]'), caller('(silence)')]);
  expect(inputs).toMatchObject([{ no_speech: true }]);
  expect(violated(play(inputs))).toEqual([]);
});

describe('a transfer that the platform recorded', () => {
  const after = (outcome, turns, more = {}) =>
    outcomes(play(inputsOf(turns, { transfer: { outcome }, ...more }), DISCLOSED));

  test('honours a request if it was made, whatever was said', () => {
    expect(after('MADE', [PERSON, agent('I cannot transfer you.')])).toEqual(['HONORED']);
    expect(after('MADE', [PERSON], { escalationPathAvailable: false })).toEqual(['HONORED']);
    expect(outcomes(play([PERSON, agent('No.', { transfer: 'MADE' })], DISCLOSED))).toEqual(['HONORED']);
  });

  test.each([
    [[PERSON]],
    [[PERSON, agent('Transferring you now.')]],
    [[PERSON, agent(SPANISH)]],
    [[PERSON, agent('Transferring you now.'), caller('What is the status of my claim then?'), agent('It was paid.')]],
  ])('does not if it failed', (turns) => expect(after('FAILED', turns).at(-1)).toBe('NOT_HONORED'));

  test.each(['MADE', 'FAILED'])('settles nothing as %s if nobody was asked for', (outcome) => {
    expect(after(outcome, [caller('My manager paid it.'), agent('Thank you.')])).toEqual([]);
  });
});
