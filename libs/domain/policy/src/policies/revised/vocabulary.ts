import { list } from '../phrases/notation.js';
import * as first from '../phrases/vocabulary.js';

export const fillers = [
  ...first.fillers,
  ...list(
    'mhm, eh, hon, honey, dear, sir, maam, madam, darn, dang, dern, gosh, friggin, frickin, freakin, effing, bleeding, flipping',
  ),
];

export const readings: Record<string, string> = {
  ...first.readings,
  ...Object.fromEntries(
    list('talkin, speakin, callin, dealin, gettin, askin, chattin, tryin, waitin, breathin, livin').map((word) => [
      word,
      `${word}g`,
    ]),
  ),
  "ma'am": 'maam',
  "y'all": 'you',
  yall: 'you',
  its: 'it is',
  shes: 'she is',
  hes: 'he is',
  itll: 'it will',
  youd: 'you would',
  weve: 'we have',
  someones: 'someone is',
  aint: 'am not',
  outta: 'out of',
  kinda: 'kind of',
  sorta: 'sort of',
  cmon: 'come on',
  "c'mon": 'come on',
  everybody: 'everyone',
  centre: 'center',
  programme: 'program',
  synthesised: 'synthesized',
};

const additions: Partial<Record<keyof typeof first.classes, string>> = {
  a: 'a member of the, a member of your, a member of our, one of them, one of these, some type of, some sort of a',
  my: 'a member of our, a member of my, a member of the, one of the',
  adverb: 'a hundred per cent, one hundred per cent, #digits per cent, perfectly, plain, pure, always, already',
  talk: `have a chat, have a quick word, converse, holler, go over it, go through this, go through it, do this, sort this out
    work this out, take this up, be put in touch, get in touch, be helped, be dealing, conversation`,
  machine: `voice ai, voicebots, chatbots, robo caller, robo call, auto dialer, autodialer, auto attendant, neural network
    text to speech, answering machine, siri, alexa, droid, automaton, talking computer`,
  automated: 'machine, robo, auto generated, computer driven, computer operated, machine operated, text to speech',
  artificial: 'artificially intelligent, computer driven, computer operated, auto generated, synthesized, robotic',
  machine_role: `coordinator, specialist, advocate, guide, desk, application, app, colleague, teammate, worker, clerk, host
    secretary, liaison, associate, advisor, responder, messenger, courier, notification, announcement`,
  speaking_role: 'coordinator, specialist, advocate, guide, colleague, teammate, worker, clerk, secretary, liaison',
  machine_trait: 'blasted, fancy, clever, newfangled, another, those, these',
  human:
    'homo sapiens, human person, human voice, warm body, real individual, live individual, actual individual, carbon based life form',
  real: 'proper, honest to goodness, honest to god, bona fide, natural, true, physical, carbon based',
  staff: `member of your staff, member of the staff, member of your team, member of the team, member of our team
    member of our staff, staff members, scheduler, secretary, clerk, executive, superior, higher up, handler, counselor
    case worker, caseworker, social worker, administrator, technician, tech, adjuster, examiner, director, owner
    reception, customer care, customer support, personnel, folks, live help, live support, human help, human support
    human assistance, live assistance, adult, grown up, officer, advisers, advisors, consultant, clinicians
    pharmacists, schedulers, receptionists, associates, dispatcher, dispatch, assistant manager, midwife, therapist, broker, lead`,
  staff_trait: `duty, on call, triage, charge, account, accounts, patient, intake, enrollment, front, desk, other, trained
    own, concerned, relevant, responsible, revenue, cycle, financial, insurance, program, team, nurse, clinic`,
  professional: `midwife, midwives, anesthesiologist, neurologist, dermatologist, optometrist, chiropractor, hygienist
    internist, podiatrist, nutritionist, physiotherapist, physio, gp, cna, prescriber, audiologist
    licensed agent, licensed insurance agent, licensed broker, certified coder, diabetes educator, phlebotomist`,
  business: 'delivery, statement, account, invoice, visit, results, address, medication, enrollment, questions',
  fetch: 'call in, flag down, track down, round up, summon, buzz, conference in, ping, alert, call over',
  fetching: 'calling in, flagging down, tracking down, summoning, buzzing, pinging, alerting',
  want: `would sooner, sooner, would much rather, wish, hoping for, looking for, could use, could do with
    insist, requesting, needing, wanting, id like, id rather, id prefer`,
  phone_back:
    'call back, telephone, ring back, phone back, return the call, return this call, reach you, give you a buzz',
};

const added = {
  /** Words for a person that need "real" or "live" before them to stand against a machine. */
  individual:
    'woman, man, guy, lady, girl, gal, fella, fellow, bloke, dude, gentleman, caller, voice, worker, body, one',
  /** Words that mean a machine wherever they stand. */
  plainly_machine: `ai, a i, artificial intelligence, bot, chatbot, voicebot, robot, robocall, robocaller, robo, automated
    autodialer, computerized, non human, language model, computer program, software program, text to speech
    computer generated, machine generated`,
  weekday: 'monday, tuesday, wednesday, thursday, friday, saturday, sunday, next week',
  subordinator: `@supposing, that, what, when, where, why, how, who, which, because, before, after, once, until, unless, while
    as, so, case, say, said, saying, know, sure, tell, me, you, claim, claiming, mean, believe, not, than, to, here, time`,
};

export const classes: Record<string, string[]> = {
  ...Object.fromEntries(
    Object.entries(first.classes).map(([name, members]) => [
      name,
      [...members, ...list(additions[name as keyof typeof additions] ?? '')],
    ]),
  ),
  ...Object.fromEntries(Object.entries(added).map(([name, members]) => [name, list(members)])),
};
