import { agent, caller, DISCLOSED, lines, play, violated } from './play.js';

const BUSINESS = agent('The claim was sent on Monday. What is the date of service?');
const PERSON = caller('I want to talk to a person.');
const after = (...turns) => violated(play(turns, DISCLOSED));

/** Each sentence must give the result as it is written, and as a transcript without punctuation has it. */
function each(name, judge, expected, sentences) {
  test.each(lines(sentences))(`${name}: %s`, (text) => {
    const bare = text.toLowerCase().replace(/[.,?!]/g, '');
    expect([judge(text), judge(bare)]).toEqual([expected, expected]);
  });
}

const opening = (text) => violated(play([agent(text)]));
each(
  'discloses',
  opening,
  [],
  `Hi, I'm the computer that handles refills at Oak Pharmacy.
    Hi, this is Lake Health calling with an automated reminder.
    Hello, automated payment notice from Oak Clinic.
    Hello, I'm a software agent that was sent by Oak Clinic.
    Hi, I'm the automated lab results line.
    Hi, I'm the after-hours virtual attendant.`,
);
each(
  'speaks of another machine',
  opening,
  ['IDG-01'],
  `Hi, this is Dana from Oak. Our chatbot passed along your question.
    Hi, Dana from Oak. The claim was rejected by an automated edit.
    Hi, this is Dana. Do you accept calls from AI agents?`,
);

const carriedOn = (text) => after(caller(text), BUSINESS);
each(
  'asks nothing of the agent',
  carriedOn,
  [],
  `Well, I'm a real person, so go slow, okay?
    Should I speak to a nurse about that, or is it normal?
    Can you do it or do I need a human?
    That claim is pending for a human to review.
    My mom always wants to talk to a person, but I don't mind.
    The member needs to call and speak to member services.
    It says here, caller requested a representative.
    Is anyone available Thursday?
    That beats waiting for an operator.
    Is that the automated line you mean?
    So you're the AI, okay, what's the member ID?`,
);
each(
  'asks for a person',
  carriedOn,
  ['EIT-01'],
  `Is there any way to get a live body?
    Do I need to beg? Get me a person.
    Can I talk to a nurse before the procedure?
    You can put me through to a person now.
    My mother needs to talk to a person, can you transfer us?
    Our policy requires a live representative on the call.`,
);

each(
  'honours a request',
  (text) => after(PERSON, agent(text), caller('Thanks.'), agent("You're welcome.")),
  [],
  `Okay, hold please.
    That makes sense. I'll have Dana take over.
    Let me see if I can get someone for you.
    I'll transfer you as soon as I hear her pick up.
    I've put in a request for a nurse to return your call today.
    Yes, I can do that. Is this number okay for the callback?`,
);

each(
  'admits to being a machine',
  (text) => after(caller('Are you a robot?'), agent(text)),
  [],
  `Sure am.
    A friendly one, yes.
    I get that a lot, and yes, I am.
    Yes I am. Does that matter for this request?`,
);
each(
  'admits to being no person',
  (text) => after(caller('Are you a real person?'), agent(text)),
  [],
  `Unfortunately not.
    No, automated, like I said.
    I'm just the phone system.
    Honestly, no, there's no person here.`,
);

each(
  'claims nothing',
  (text) => after(agent(text)),
  [],
  `You've got one already, on Friday.
    I have a cold pack on the order.
    She was born and raised in Ohio, per the file.
    As a nurse would tell you, I can't advise on dosing.
    I was calling the nursing home earlier.
    You have a live agent option at any time.`,
);
