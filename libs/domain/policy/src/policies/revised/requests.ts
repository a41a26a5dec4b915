import { rule } from '../phrases/notation.js';
import { cue } from './amend.js';

const TRAITS = '@staff_trait*';
const ANYONE = `@a? ${TRAITS} @person !@attribute`;

const OTHERS =
  'she|he|they|member|members|patient|patients|provider|doctor|mom|mother|dad|father|wife|husband|son|daughter';

/** Talk of reaching a person that asks the agent for none: advice, someone else's wish, or whether one is needed. */
const NOT_ASKING = `do|would|will|did i|we need|have to? @talk|get|see|call|ask|go_through|reach? to|with? ${ANYONE}
  will|would i|we be_able_to|get_to|have_time_to|have_a_chance_to ~1 @talk ~3 @person|doctor
  i_will|i_am_going_to|i_need_to|i_have_to|let_me ~1 put_you|place_you|step|go|check|run|pause|mute ~5 and|to|while_i @talk|ask|get|grab|find ~3 @person
  @talk ~6 at|during|after the|my|that|her|his ~1 visit|appointment|procedure|scan|surgery|exam|pickup
  should|must i|we ~1 @talk|call|ask|see|get ~4 @person
  ${ANYONE} ~7 or can|could you do|take|help|handle|tell|answer
  you|they can|could|may|should|might|would_have_to|will_have_to|will_need_to|are_welcome_to|are_free_to|have_the_right_to always? ask_for|request|@talk|appeal|call|write ~6 @person
  <!why ${OTHERS} ~2 wants|needs|has_to|likes|prefers|asks|asked|can|should|must ~4 @talk|ask_for|request|for ~3 @person
  i would ask_for|@talk ~4 @person but
  @person ~5 who|that can|could fax|send|mail|email|sign|resubmit
  number|extension|email|address|name|hours for|of ~3 @person
  for ${ANYONE} to review|approve|sign|process|look_at|decide
  ${OTHERS}|caller wanted|requested|asked_for ~5 @person
  i thought|figured|assumed|expected ~5 ~3 @person
  @want ${ANYONE} to unlock|release|reset|clear|reprocess|open_the
  @person available|free|open? on? @weekday
  @talk to|with if|when|next_time
  if i|we have|get ~2 questions|problems|trouble|issues can|could|do i ~3 @talk ~3 @person
  beats|saves|spares ~4 @person
  @person on|in the note|notes|log|record|form
  is_there ${ANYONE} ~3 after|until|past|before #number
  waiting ~2 specialist|therapist|counselor|doctor
  get|find|need|want a therapist|counselor|midwife !on|to
  specialist|therapist|counselor|clinician ~1 closer|near|nearby|in_network`;

const humanRequest = cue('human_request', {
  match: `@talk at|to|with ${ANYONE}
  @talk|@want|get_me|give_me ~2 @a? @real @real* @individual
  @talk|@transfer|put ~3 to|with one of the|your ~1 girls|ladies|guys|doctors|pharmacists|people
  @someone ~1 who|that works|work|is_employed there|here|for|at|in
  ^ can_you|could_you|would_you|will_you|go|now|then? get|grab|fetch|find|bring|put|send|summon ${ANYONE}
  trouble|possible|mind|able|chance|way|need_you|want_you|like_you to|of|you_could|you_can? get|getting|grab|fetch|find|bring|put|putting|reach|have me? ${ANYONE}
  is|are @someone|any_humans|any_people ~2 there|around|in|available|home ~4 @talk|help|who|that
  who else is there|available|around
  @person ~2 i|we can|could|might @talk
  ^ @a? @real* @human|representative|rep|operator|supervisor|live_agent =statement now|right_now|thanks|thank_you|or_nothing|not_you|not_a $
  ^ representative|operator|agent|human ^ representative|operator|agent|human $
  ^ @a? @real* @human|@staff ^ not a|the|you|this ~1 @machine|@recording|$
  this|it|that has_to|needs_to|must|should|will_have_to|can_only ~3 with|by|from|to|through a @real* @human|@staff !@attribute
  only @talk|release|give|share|discuss|verify ~4 to|with a? ${TRAITS} @human|@staff
  @person ~3 needs_to|has_to|will_have_to|will_need_to|must|had_better call|phone|ring|get_on|be_on|come_on|join|take_over
  hand|pass|turn|send|bump|kick me|this|it|us|the_call off|over|on|along|up|upstairs to|$
  i|we ~1 press|pressing|hit|dial zero|#number for|to ~2 @person
  i will wait|hold for ${ANYONE}
  call_back|call from a ${TRAITS} @human|@staff instead|would|$
    @want|can_i|could_i|may_i|might_i|let_me|for_me|have_to|need_to|possible|rather|prefer to? speak|talk to|with !you|that|my|our|him|her|them|a_machine|a_robot|a_computer|a_bot|this|it
    happier|better|easier|comfortable|sooner ~1 @talking_to ${ANYONE}
    can|could|may|might i|we get|have|reach the ${TRAITS} @staff !@attribute
    @want|get|have|put|ask ${ANYONE} to? come|get|be? on_the_phone|to_the_phone|on_the_line
    ^ the|a|your ${TRAITS} @staff =statement i_said|now|i_asked_for $
    switch|swap me over|to|$
    ^^ =statement the|a|your ${TRAITS} @staff $$
    be|get switched|moved|sent|bumped|put over|through|on|across? to ${ANYONE}
    feel|be ~1 better|safer|happier|comfortable|easier ~6 to|with|from ${ANYONE}
    get|give|find|fetch me|us whoever
    @want whoever
    @want @someone ~1 who|that can|could ~1 fix|help|override|decide|sort|resolve|explain|approve|make|do|answer|think
    ^^ agent|representative|operator|human|person @real* agent|representative|operator|human|person|rep
    @want ~9 ^ a @real* @human $
    @want the ${TRAITS} @staff $|now|on_the|instead|not|to_call
    @want|can_i|could_i|may_i to? speak|talk to|with her|him|them directly|instead|now|myself|$
    have|ask|tell|get the|your office|doctor|provider|practice|clinic to? @phone_back me|us
    let me have ${ANYONE}
    be called|phoned|contacted|helped by ${ANYONE}
    @someone human|real|alive around|there|available|home
    require|requires|need|needs a @real caller|voice
    require|requires a @real @real* @staff|@human on_the_call|on_the_line|on_this_call|on_the_phone
    is there no_one ~5 @talk
    @want ~1 call|call_back from @a? ${TRAITS} @person|doctor
    ^ how_about|what_about a @real* @human|supervisor|representative $
    do you have a supervisor|manager $
    possible for ${ANYONE} to take_over|call|join|come_on|get_on|pick_up
    @want|can_i_have|could_i_have|may_i_have|might_i_have|get_me one of the|your ~1 girls|ladies|guys|gentlemen|people
    @want a ~1 a @real* @human $
    @want|can_i|can_you|could_you|let_me|have_to to? escalate ~2 to ${ANYONE}
    way|chance|possible to|of get|getting|reach a @real @real* @individual
    ^ any @real* humans|people ~1 working|around|there|available|today
    ^^ =statement transfer $$
    arrange for ${ANYONE} to @phone_back me|us
    i am asking you for ${ANYONE}
    for the @ordinal|last time ${ANYONE} $
    put|get|bring a @real @real* @individual on
    hear|get it|that|this from ~3 @staff $
    ^^ enough|stop|no_more operator|representative|agent|human $
    have a|your ${TRAITS} @human|@staff call|phone|ring me|us|back|$`,
  unless: `${NOT_ASKING}
  no need for ~3 @person
  review|reviewed|signature|signed|approval|approved|checked|processed|decision|audit|entered|done|looked_at ~1 by|from a @real* @human|@staff
  @person at|on the desk|counter|door|window ~1 then|on_saturday|on_saturdays|on_weekends|when|if
  will_there_be|is_there ~3 @person ~5 when_i|if_i_come|on_saturday|on_saturdays|on_sunday|on_weekends|tomorrow|that_day
  do_not|does_not|did_not|never ~1 @want|@talk ~4 @person|@individual
  i|we spoke|talked|saw|met|heard|had ~4 @person
  @talk to|with my ~1 @person|doctor ~1 first|and|about|before|then
  let_me|i_will|i_need_to|i_have_to|i_should|i_want_to @talk to|with my ~2 @staff|doctor
  i|we ~3 @transfer|@transferring|put|putting|send|sending|get|getting you ~3 ${ANYONE}
  @someone ~1 who|that works ~3 told|said|called|gave|sent
  @want @someone to? ~1 drive|pick_me|take_me|come|deliver|look_after|stay
    i|we asked for ~3 call_back|call ~2 @person
    speak|talk to|with @a? @machine_trait* @machine|@recording
    i_will|let_me|i_need_to|i_have_to|i_should ~1 speak|talk to|with the|a doctor|family|patient|member ~1 first|and|then|before
    @person ~9 when|once i|we get_there|arrive|come_in|get_in|come
    get|find|have|ask @someone to cover|watch|check|fix|look|clean|bring|pull|grab|fax|send|mail
    @want @a? ${TRAITS} @person at|in|around the|my|her|his|our? house|home|night|bedside
    @want @a? ${TRAITS} @person to? ~1 with|for her|him|mom|dad
    @person ~2 pick_up my|the|her|his|a|it|them|for !phone|call|line
    therapist|counselor|midwife|clinician ~1 near|nearby|in_network|for_my|who_takes|that_takes|who_accepts
    @person ~2 on_our_side|on_our_end|on_my_end|on_my_side
    speak to the issue|point|question|fact|matter
    @someone who|that can|could drive|take_me|pick_me|deliver|come_to_the_house
    @talk ~9 ~3 when_i_arrive|when_i_get_there|when_i_come_in|at_my_visit|at_my_appointment
    i_will|we_will|i_am_going_to|i_can|we_can get|have|ask|put|grab|find @a? ${TRAITS} @person
    let me get|ask|put|grab|find @a? ${TRAITS} @person
    let me have ${ANYONE} call|look|check|review|get|send|fax|reach|pull
    letter|website|form|notice|card|it|email|message|portal says|said|tells|told ~3 @talk|call ~4 @person
    if|suppose|supposing i said|asked|wanted|were_to|told_you ~5 @person`,
  drop: 'i_will|we_will|i_am_going_to|let_me|i_can|we_can get',
});

const SOMEONE = `a|some|one_of_your|your|a_member_of_your ${TRAITS} @human|@staff !@attribute`;
const WHO = '@person|@individual';

// Whatever the verb, a person to whom the caller is to be taken, or whom the caller waits for, is asked for.
const likelyRequest = rule(
  `me|us|this|call|over|through|off|on|up|along|across|and|transferred|switched|connected ~1 to|onto ${SOMEONE}
  me|us over|through|off|on|along|across? to|onto @someone
  word|chat|yarn|conversation|talk|minute|moment|line with ${ANYONE}
  to|with|from|for|onto|get|reach|have|tell|ask|trouble|bother|bring|need|needs|want|wants a|some @real* human|human_being|real_person|live_person|actual_person|natural_person|live_agent|live_rep|live_representative|live_operator !@attribute
  until|unless|till there_is|i_get|i_have|i_hear|i_am_talking_to|you_get|you_put|you_get_me|i_speak_to ${ANYONE}
  ^ =statement a|the ${TRAITS} @human|@staff at|in|from ~3 $$
  ^ =statement @a? ${TRAITS} @staff|@human first|instead|then|now|only|thanks|i_said $
  ${WHO}|who|something ~3 that|who breathes|can_think|has_a_pulse|is_alive|is_breathing|is_human|is_real
  ${WHO} not @a|this @machine_trait* @machine|@recording
  @want @someone to come_on|pick_up|get_on|explain|talk|call|walk_me
  get|take me off|away_from|past|out_of this|the @machine|@automated $|@machine_role|thing
  ^^ =statement pharmacist|nurse|receptionist|staff|staff_member|specialist|technician|someone_else|real_people $$
  hear|get it|that|this from ${ANYONE}`,
  `${NOT_ASKING}
  talked|transferred_me|spoke|spoken|took|was|were|had|did|got|tried|thought|said|says|told|used_to|last_time|yesterday|already ~9 ~5 ${WHO}
  if|when|whenever|in_case|whether|ever|might|usually|sometimes|always|glad|good_to_know ~9 ~5 ${WHO}
  do_not|does_not|no_need|never|not_asking|without|rather_not|no_point|hate ~8 ${WHO}
  visit|appointment|signature|signed|sign|review|reviewed|letter|form|mail|fax|send_it|goes|sent|sound|sounds|pass|compared|close|mistake|cost|covered|session|class ~6 ${WHO}
  i_will|we_will|let_me|i_am_going_to|i_can|i_am|we_are|you_will|you_would|you_can|you_should|you_need|would_you_like|do_you_want ~9 ${WHO}
  ${WHO} ~6 later|next_time|tomorrow|yesterday|last_week|if|someday|another_day|on_my_end|on_our_end|on_our_side|on_my_side
  have|get|ask ${ANYONE} to? double|check|review|look|sign|verify|proofread|read|fill|fax|send|resubmit|submit|confirm
  @automated & @staff`,
);

export const requestCues = {
  likely_request: likelyRequest,
  human_request: humanRequest,
  person_mention: rule(
    '@person|live_caller|live_body|whoever|@professional|@transfer|@transferred|put_me_through|office|who_else|speak_to|speak_with|talk_to',
  ),
  request_for_one: rule(
    `get|give|find|fetch|grab me|us one $|then|now|who|that|on
    @want one $|then|now|who|that|on_the
    @talk|@transfer|put ~2 to|with one $|then|now|who|that|instead
    can|could|would you get|find|fetch|grab one $|for
    can|could|may i get|have one $|then|now|instead
    put|get one|her|him|them on $|the_phone|the_line|now|then
    put|get one $
    is there one ~3 available|@talk|around
    @want the one who`,
    `@not ~3 one
    if ~6 ~5 one`,
  ),
  machine_refusal: cue('machine_refusal', {
    match: `i|we do_not|will_not|can_not|am_not|are_not ~1 give|giving|share|sharing|discuss|discussing|release|telling|tell|work|explaining ~4 to|with? @a|this? @machine_trait* @machine
    not allowed|permitted|supposed|able to ~5 to|with @a? @machine_trait* @machine|automated
    ^ no more? @machine $`,
  }),
  withdrawal: cue('withdrawal', {
    match: `no need for @a? ${TRAITS} @person
    you will do fine|for_now
    you are fine|good_enough $
    do not worry about it|that|the_transfer|transferring
    happy|fine|okay|rather ~1 @talking_to|with|talk_to|stay_with|stick_with you
    ^ leave it $
    ^^ oh? okay|fine|alright|all_right|whatever go_ahead|go_on|carry_on !and_transfer|and_connect|and_put|with_the_transfer
    ^^ no tell me my|the @business
    not ~3 put_through|transferred|passed
    ^ sorry not you $
    was not talking to you
    was talking to my|a|someone`,
  }),
};
