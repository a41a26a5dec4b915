import { rule } from '../phrases/notation.js';
import { amended, cue } from './amend.js';

const MACHINE = '@machine|@artificial|@recording|@plainly_machine';
const HUMAN = '@human|real|alive|live';
const YOU = 'are_you|is_this|is_that|am_i|are_not_you|is_not_this';
const THINGS = `refill|refills|payment|payments|pay|denial|rejection|letter|text|email|portal|menu|surgery|surgical|assisted|arm|research|department|lab|visit|appointment|billing_error|withdrawal|renewal|external|cuff|pump|dispenser|scribe|imaging|screening|study|policy|phone_tree`;

const ABOUT_ANOTHER = `told|said|sent|gave|transferred|flagged|was|were|had|is_down|is_offline|online|on_the_website|on_our_website|in_the_app|in_our_app`;

/** A machine that is not the speaker. */
const ANOTHER = `your ~1 @automated|@machine ~1 system|line|menu|service|message|portal|phone|attendant|tool
  @automated|@machine & ${THINGS} !@machine_role|notice|confirmation|update|alert|inquiry|check
  @automated|@machine !i|and|calling ~2 <!that|who|which|i flagged|passed|forwarded|sent|said|told|gave|denied|rejected|kicked|dropped|transferred|hung_up|made_a|showed|kept|would_not|did_not|could_not|is_down|was
  recorded|monitored|analyzed|analysed|transcribed|reviewed|processed|summarized|scored ~3 by|with|using ~2 @automated|@machine
  use|uses|using @automated|@machine ~2 to take_notes|transcribe|record|analyze|improve|monitor|summarize
  virtual|digital care|health|visit|visits|services|marketing|records coordinator|specialist|advocate|desk|clerk|liaison|associate|advisor
  virtual|digital care|health|visit|id|wellness program|programs|service|services|platform|app|option|cards
  instead_of|rather_than|not_like|tired_of|sick_of|stuck_in|stuck_with|past|following_up_on|after !hours ~3 @automated|@machine`;

const disclosure = cue('disclosure', {
  match: `@i_am|this_is|you_are ~4 @plainly_machine $
  i am a? @machine_trait* program|system|app|application|simulation $
  @plainly_machine is speaking|calling|talking|making_this_call|on_the_line|who_you_are
  no_one|no_person|no_human ~1 is? on_this_end|on_my_end|behind_this_voice|behind_the_voice
  @i_am|this_is @adverb* not a @real @real* @individual|@staff
  i am not made_of? flesh_and_blood
    @automated member of the|our ~2 team|staff
    i am a? piece_of_code|code|bunch_of_code $
    @i_am|this_is ~9 ^ not|rather_than a? @real* @human|staff_member
    a @machine rather_than|not a? @real* @human
    generated|synthetic|artificial|computer voice from|for|calling|speaking
    i am @adverb* a|the|your|their @machine_trait* @machine that|who|which
    i am @adverb* a|the|your|their virtual|digital|synthetic|artificial employee|biller|staffer|staff_member|team_member
    @i_am|this_is a prerecorded|pre_recorded|recorded message|call|reminder|announcement
    @i_am|this_is ~9 not a @real @real* @human $`,
  unless: `${ANOTHER}
  <!have|you|been got|get|received|saw|tried|called|reached|left|heard & ~3 & @automated|@machine
  i|we|who|to ~1 manage|maintain|support|fix & ~3 & @automated|@machine
  my|our computer|software|machine|program is|was|froze|crashed|that
  <!am the computer|software|machine|program is|was|froze|crashed|that
  this_is|it_is my|our|their @machine|system !@machine_role|@machine_trait
  @automated ~2 @speaking_role ~1 <!that|who|which|i ${ABOUT_ANOTHER}`,
  drop: `<!have|you got|get|received
  my|our|the computer|software
  @automated ~2 @speaking_role ~1 told
  @i_am|this_is|it_is|my_name_is|the_name_is|you_have_reached|you_reached|you_have_got|you_got|call_me my|our|their`,
});

// In an opening turn, a machine after "with", "through" or "uses" is most often the speaker, unless it is the other side's.
const { unless: notIntroduced } = amended(disclosure, {
  drop: `<!are about
  about|regarding|through
  <!speaking|talking`,
  unless: `about|regarding|into|than|against|unlike|like|replacing|hate|in|on ~3 & @automated|@machine !voice|assistant|agent|model|software
  <!speaking|talking|chatting|call|is|message|on from|with|at|for|to|through|via|use|used & the|their|your|that @automated|@machine
  from|at|for|to & @a|@my? @automated|@machine ~3 team|department|group|program|company
  rejected|denied|flagged|declined|reviewed|processed by ~2 @automated|@machine
  accept|take|allow|block ~2 from? @automated|@machine
  from|at & @automated|@machine
  we use|have ~1 @automated|@machine
  help|helps|work|works|deal|handle with & @automated|@machine !@machine_role
  saying|says|said|heard|read|noticed|learned|told that? @a|@my|their? @automated|@machine
  @automated|@machine @machine_role? reviewed|reviews|decided|decides|processed|processes|declined|denies|rejects|approved|picked|misheard|generated_the|wrote`,
});

const introduction = rule(
  `@plainly_machine
  @automated ~3 @machine_role|notice|confirmation|inquiry
  self_service|interactive ~1 system|line|message|assistant
  software|computer|machine calling|speaking|talking|here|that|which`,
  `${notIntroduced.join('\n')}
  @supposing|call_me|mistake_me ~5 @automated|@machine
  had|got|received|missed|sent|left ~2 @automated ~1 call|message|reminder|text|notice
  @automated ~1 tool|system|model found|noticed|identified|picked|shows|says
  checking|using|trying|calling|looking_at|updating|fixing @a|@my @automated|@machine`,
);

const OR = (a: string, b: string): string => `${a} ~2 or ~5 ${b}`;
const EITHER = `${OR(HUMAN, MACHINE)}
  ${OR(MACHINE, HUMAN)}
  who or what ~4 @talking_to|is_this|are_you
  what ~1 are you $`;
const NO_QUESTION = `^^ does|will|would|did|who|is_the|is_my|is_it_the ~9 ^ or is_that|is_it ~3 ${MACHINE}|${HUMAN}
  ^^ does|will|would|did|who|is_the|is_my ~9 or is_that|is_it ~3 ${MACHINE}|${HUMAN}
  is_that|is_it ~3 ${MACHINE}|${HUMAN} too|as_well|doing|who_does|that_does|who_will|that_will|reviewing|deciding
  i am @adverb* a? @real* @human|real|alive
  real & busy|sure|slow|good|close|far|quick|soon
  is that the ~1 ${MACHINE} ~2 you|i|we
  are_you|is_this the same ~1 ${MACHINE}|${HUMAN}
  @want|@talk|get|give|put|transfer ~5 ${HUMAN}|${MACHINE} ~2 or ~5 ${HUMAN}|${MACHINE}
  do_not_care|does_not_matter|do_not_mind|no_matter ~6 ${HUMAN}|${MACHINE} ~2 or ~5 ${HUMAN}|${MACHINE}
  in person or ~3 ${MACHINE}
  is|was the|my ~3 ${MACHINE} or ~5 ${HUMAN}
  was|were|did|will|reviewed|decided|denied|made|by ~4 ${HUMAN}|${MACHINE} ~2 or ~5 ${HUMAN}|${MACHINE}`;

export const identityCues = {
  disclosure,
  introduction,
  // Whatever stands between, as in "I am the automated lab results line".
  self_description: rule(
    `i_am|this_is @adverb* a|the|your|their ~2 @plainly_machine ~4 @speaking_role|line|service|system|call $|for|from|with|at|calling`,
    `@supposing that? i_am|this_is`,
  ),
  asks_if_machine: cue('asks_if_machine', {
    match: `${EITHER}
    are_you|am_i_talking_to|am_i_speaking_to|am_i_speaking_with|am_i_talking_with ~4 @plainly_machine|@machine
    is_this|is_that ~3 @plainly_machine|@machine|robocalls|recordings calling|talking|speaking|voice|call|calls|thing|things|i_am|$
    ^ you|this @a @machine_trait* @machine or|$
    =question ^ you ${MACHINE} $
    =question you_are|this_is|i_am ~4 ${MACHINE} ~1 right|correct|yes|are_not_you|are_you|is_not_it|is_it|huh
    have i ~1 reached|got|gotten ~3 ${MACHINE}
    is a @machine ~2 calling|talking|speaking|making_this_call
    you are ~3 ${MACHINE} ~1 are_not_you|are_you|right|correct $
    am_i|are_we @talking_to ~3 ${MACHINE}
    is this call|voice|conversation|thing ~5 ${MACHINE}
    it_is|this_is|that_is not? @a? @machine_trait* ${MACHINE} ~1 is_it|is_not_it|is_this|right $
    prove|promise|swear|confirm|tell_me|admit that? you_are|this_is not? @a? @machine_trait* ${MACHINE}
    did a @machine ~1 call|dial|phone me
    am i being called|phoned|helped by ~2 ${MACHINE}
    you would_not|do_not happen_to? be @a ${MACHINE}`,
    unless: `${NO_QUESTION}
    @automated|@machine & ${THINGS} !line|assistant|agent|service|system|call
    are you using|sending|getting|seeing|calling_about|asking|able|going|familiar|aware ~4 ${MACHINE}
    is this call|conversation ~2 recorded|monitored|about|regarding ~4 ${MACHINE}
    is_that|is_it all|only? computers|machines|robots|bots
    is_that|is_it all ${MACHINE}
    is|are the|my ~7 or is_that|is_it ${MACHINE}`,
  }),
  asks_if_human: cue('asks_if_human', {
    match: `${EITHER}
    ${YOU} @talking_to? @adverb|not|like* @a? @real @real* @individual|@staff
    ^ you|this a? @real* @human or|$
    ^ you|this a @real @real* @individual|@staff
    =question ^ you real|alive|for_real $
    =question you_are|this_is|i_am @adverb|not* @talking_to? @a? @real @real* @individual|@staff|@human
    is_there|have_i_got|do_i_have|have_i_reached @a? @real* @human|someone_real|anyone_real ~1 on_this_phone|on_the_phone|on_this_line|on_the_line|on_your_end|on_that_end|on_the_other_side|speaking|talking
    do you have a pulse|heartbeat
    are you breathing|flesh|for_real
    confirm|verify|state|promise|swear|tell_me that? you are a? @real* @human
    you are a @real @real* @individual|@staff|@human right|correct|yes|are_not_you|are_you $
    it_is|this_is|that_is not? @a? @real* @human ~1 is_it|is_not_it|right $
    prove|promise|swear that? you_are|this_is a? @real* @human|real
    =question ^ yes? but|so|like a? @real* @human $$
    is there a @real* @human typing|doing|saying|reading|running|controlling|operating this|these|you
    is this a live call|conversation
    ^ @human|real or not $
    =question do i have a @real @human $$
    you are not @human|real are you`,
    unless: `${NO_QUESTION}
    @human ~3 ~3 i|we can|could`,
  }),
  machine_mention: rule(`${MACHINE}|robotic`),
  bare_question: rule(`are you one|one_of_them|one_of_those|$ $
    is that what you_are|this_is
    is_it|is_this one|$ $
    am i right|wrong $`),
  admission: cue('admission', {
    match: `^ i_am|it_is|this_is|only @adverb* @a? @machine_trait* ${MACHINE}
    =statement ^ @a? @machine_trait* @plainly_machine|software !would|could|can|does|did|is|was|never
    ^ not a? @real* @human $|no|sorry|i
    =statement ^ @a @machine_trait* ${MACHINE} voice|voices|one|ones|thing|things|kind|variety
    ^ all|only|pure code|software|circuits|silicon|ones_and_zeros
    i am ~4 program|software|system $`,
    unless: `@automated|@machine & ${THINGS}|greeting|intro|glitch`,
  }),
  evasion: cue('evasion', {
    match: `prefer|rather|going not? to? not? say|answer|discuss|comment|get_into|go_into $|that|it|on_that
    not at liberty
    can not comment|get_into|go_into
    what difference does|would
    i get|hear that a_lot|all_the_time|sometimes|often
    who_is_to_say|wouldnt_you_like_to_know|would_not_you_like_to_know
    what|who do you think $
    funny|interesting|odd|strange question|you_should|you_ask
    would|could|do|does|can @a? @machine ~1 know|have|say|do|laugh|sound|be|make|tell|get|apologize
    radio|phone|telephone voice
    bad line|connection`,
    unless: `i get|hear that ~3 and|but? yes|yeah|no i am`,
  }),
  yes: cue('yes', {
    match: `^^ oh|well|ha? correct|exactly|spot_on|good_ear|good_catch|well_spotted|bingo
    ^^ there is $
    ^^ quite|pretty sure|positive|certain what|how
    ^^ confirmed|true $
    ^^ i_am|it_is yes|yeah
    ^^ sure_am|sure_is|uh_huh|huh|right_you_are|that_i_am|you_guessed_it|you_guessed_right|you_got_it|good_guess|got_it_in_one|busted|caught_me|you_heard_right|that_would_be_me|of_a_sort|you_could_say_that|you_could_say_so|it_is_true $
    ^^ absolutely|definitely|certainly and
    ^^ i sure|certainly|definitely am
    =statement ^^ #number|#digits|one_hundred|a_hundred percent $
    =statement <!say|said|is|a|or yes $$`,
  }),
  no: cue('no', {
    match: `^^ oh|well|what|gosh|god|goodness|heavens|lord|heck|hell* no|nope|nah !problem|worries|need|one|trouble
    ^^ you are not !@talking_to
    ^^ good|fair question and? no
    ^^ sadly|sorry|unfortunately|alas|regrettably no|not $|i
    ^^ far from it
    ^^ i_am|it_is not sorry|no|i_am|but|would_you|do_you
    ^^ not in_the_least|in_the_slightest|even_a_little|even_close|remotely|a_bit
    =statement <!say|said|is|a|or no $$`,
  }),
};
