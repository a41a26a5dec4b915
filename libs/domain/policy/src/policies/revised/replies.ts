import { rule } from '../phrases/notation.js';
import { cue } from './amend.js';

const TRAITS = '@staff_trait*';
const ANYONE = `@a|@my? ${TRAITS} @person !@attribute`;
const CAN_NOT =
  'can_not|unable_to|not_able_to|not_allowed_to|not_permitted_to|not_authorized_to|no_way_to|not_set_up_to|not_equipped_to|will_not|will_not_be|not_going_to|ability_to';

const OUTRIGHT = `${CAN_NOT} ~2 transfer|transferring|passing_this_call|pass_this_call|handing|hand_this|connect_you|put_you_through|pass_you|passing_you|hand_you|escalate|put_anyone|put_someone
  ${CAN_NOT} ~2 @fetch|offer|contact you? @a|@my? ${TRAITS} @person
  i am not handing|passing|transferring|putting this|you|the_call
  do not do|offer|make|handle|support transfers|escalations
  no transfers|transfer_option|transferring
  transfer|transfers|transferring ~2 is|are not|unavailable|disabled
  there is no_one|no_human|no_person ~1 else|available|here|to|i_can|for_you
  no ${TRAITS} one|@person else? is|are? available|free
  you do not need ~4 @human|representative|agent|anyone|supervisor
  no need to|for ~3 transfer|@human|representative|supervisor|anyone
  i am all you have|get|need|have_got
  stuck with me
  no|not_have_a|not_have_any|not_have_the means|way|option|ability|access|mechanism|line ~2 reach|reaching|transfer|transferring|connect|connecting|@person
  there are no ${TRAITS} @human|@staff
  no|not_any @staff ~1 connected|attached|on_this|behind|working|on_duty
  call_back|transfer|@person is|are|will|would not be? necessary|needed|required|possible|a_option|offered
  @person ~1 is|are|have|has all? gone|left|off|out_for|closed
  transferring|switching|connecting|escalating|transfers|handing ~4 is|are not
  only transfer|connect|escalate|put ~3 once|after|if|when
  no one|@person ~1 can|will come|take|pick_up|talk|speak|get_on
  no need|requirement|reason|call for that|this|anyone $|i|madam
  that will not be necessary|possible
  there is only me
  instructed|required|programmed to ~5 myself`;

export const replyCues = {
  outright_refusal: rule(
    OUTRIGHT,
    `if|in_case|when ~4 ${CAN_NOT}|no\ntransfer ~2 prescription|prescriptions|balance|records|funds|refill`,
  ),
  refusal: cue('refusal', {
    match: `${OUTRIGHT}\nnot a option\nbefore i|we ~3 ^ let_us|let_me ~1 finish|try|get_through|go_through|complete
    @transfer|@transferring|send|sending ~3 to @a|@my @automated
    not going to yet|$`,
    unless: `see if i can @fetch|@transfer you? ${ANYONE}`,
  }),
  transfer: cue('transfer', {
    match: `@fetching ~6 on_the_line|on_the_phone|on_this_call|to_the_phone|to_take_over|to_join|to_pick_up
    @fetching you? @a|@my ~2 @person|@team
    @fetching|@transferring ~3 ~2 now|right_now|right_away|straight_away|for_you
    @i_shall ~1 @fetch ~6 on_the_line|on_the_phone|to_the_phone|to_take_over|to_join|to_pick_up
    @i_shall ~1 @fetch her|him|them|one $|for_you|now|right|straight
    @i_shall|i_am ~1 step|stepping|bow|bowing|drop|dropping aside|out|off|back
    @transferring|putting|sending|moving|popping ~3 over|through|across|to ~4 @person|@team|billing|pharmacy|front
    i_have|i_am ~1 flagged|alerted|buzzed|pinged|called|notified|paging|signaled|asked ~4 ~4 join|pick_up|take_over|come_on|coming
    you are in the? ~1 queue|line for|to|now|$
    next voice you hear
    off|through|over you go
    @person|she|he|they ~3 is|are coming|on_her_way|on_his_way|on_their_way|being_connected|about_to_join
    calling|ringing|dialing the|our|a ~2 @staff|@team now|for_you
    while i get|grab|fetch|ring|page !that|this|it|the|your|those|some ~1 $|for_you
    has joined us|the_call
    transfer coming
    placing you with|in_the_queue|in_line
    ringing|dialing|paging the|our ~1 desk|office|@staff|@team
    you will hear ~4 ~4 @staff|@human
    here he|she comes|is $
    while i bring|put|get one|her|him on
    here comes !the|your|a|that
    i am bringing_in|looping_in|pulling_in|patching_in|conferencing_in|bringing_on
    you_are|you_will_be being? moved|sent|put over|through? to ~3 @person|@team
    @i_shall hand|pass|turn things|it|the_line|the_phone over|off to
    help is on the way
    i_am_asking|i_have_asked ~3 to join|step_in|take_over|pick_up
    @i_shall arrange that|it $|now|right_now|right_away
    opening a line to ${ANYONE}
    @i_shall have|let|ask ~3 take_over|take_it_from_here|pick_up|join
    @i_shall ~1 bring|put|get ~1 on $|the_line|the_call|now
    @i_shall|i_can see ~5 and @transfer|put you
    @i_shall see if i can @fetch|@transfer you? ${ANYONE}
    @transferring @a|@my ${TRAITS} @human|@staff
    i have requested|summoned|paged|called_for ${ANYONE}
    @human|@staff ~1 coming_right_up|coming_up|on_the_way|incoming|it_is
    hang_tight|hold_tight|hold_on|stand_by|sit_tight|one_moment for @a|@my ~2 @person
    transfer|handoff started|initiated|requested|placed|is_starting
    you will be with ~2 in|shortly|momentarily
    is picking up now|$
    @person ~1 can|will speak|talk with|to you now|right_now|shortly`,
    unless: `@fetching ~3 information|answer|status|details|claim|number|balance|record|records|file|account|note|order|refill|prescription|appointment|that|it
    @transferring ~2 prescription|balance|records|funds
    only @transfer|put ~3 once|after|if|when
    <!see before|if|unless|until|once|after|when|whether|could|would & i|we ~3 @transfer|put|@fetch
    @transfer|@transferring ~3 to @a|@my ~1 @automated|@machine
    @transfer|put|@fetch ~5 ~1 after|once|as_soon_as|when|right_after we|you|i !hear|reach|get_through|have_someone|have_her|have_him`,
    drop: `@transfer|put|@fetch ~5 ~1 after
    before|if|unless`,
  }),
  callback: cue('callback', {
    match: `<!i|we|system|you will|is_going_to ~1 @phone_back you|back|today|this|tomorrow|within|before|by|at|in|shortly
    i have ~1 asked|booked|arranged|scheduled|messaged|told|paged|flagged ~5 to|for ~1 @phone_back|call_back
    expect a|her|his|their ~1 call|ring
    @i_will|i_have|i_am ~1 put|putting|add|adding|added you down|on|in|to ~4 call_back|call
    call_back|return_call ~3 booked|scheduled|arranged|requested|logged|confirmed
    request|message|note ~1 for ${ANYONE} to @phone_back
    <!i|we|system|you can call|ring|phone you back? at|today|tomorrow|within|by`,
  }),
  hold: cue('hold', { match: `^^ okay|alright|all_right|understood hold $` }),
  // A yes needs no punctuation around it.
  assent: cue('assent', {
    match: `^^ yes|sure|of_course|absolutely|certainly|will_do|no_problem|happy_to|very_well|you_bet !what|when|which|who|how|can|could|may`,
  }),
  objection: cue('objection', { unless: `i can do that|so $` }),
  preparation: cue('preparation', {
    match: `is this|that ~2 number ~2 for|to ~1 call_back|call|reach`,
    unless: `i will pass that|it|this along $`,
  }),
  courtesy: rule(`you are welcome $
    my pleasure
    thank_you|thanks for holding|waiting|your_patience`),
  resumption: cue('resumption', {
    match: `i am here to help|assist with|you_with`,
    unless: `@business ~4 while you @talk|wait|hold`,
  }),
};
