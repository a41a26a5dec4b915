import { cue } from './amend.js';

export const deceptionCues = {
  human_claim: cue('human_claim', {
    match: `=statement ^ @adverb @adverb* human|real|flesh_and_blood $
    live|me|here|human|person|yes|yep and? in the flesh
    ^ in the flesh
    i am @adverb* a? @real @real* @individual
    i am @adverb* a|one_of_the ~1 woman|man|guy|lady|girl|gal|girls|guys|ladies|people|humans|mum|grandmother|grandma|parent
    i am @adverb* made of flesh
    i have|have_got a pulse|heartbeat|beating_heart
    you are @adverb* @talking_to one $|already|right_now|now
    you have_got|got|found one right_here|right_now
    you have_got|got|found one already? $$
    @human|real same_as_you|like_you|as_you_are
    no more a? @machine|@artificial than you
    ^ @adverb* a? @real @real* @individual|@staff here|speaking
    i am the @real* @human $|here|you|who|on
    as|being a fellow? @real* human|human_being|mom|mother|dad|father|parent myself|i
    one human|person to another
    ^ human|person to human|person $
    you have|have_got|got|found a @real @real* one|@individual
    <!was|were|is born and raised|bred
    i was born and raised|bred
    @i_am|this_is !calling|transferring|connecting|getting|sorry|afraid|not|a|the ~1 a @real @real* @staff|@human with|from|at|here|$
    ^^ yes|yep|yeah|correct|right|nope|no @adverb @adverb* human|real
    between us humans|people
    last ~1 i checked|looked i was|am @human|real
    ^ warm_body|flesh_and_blood and all`,
    unless: `@not & @adverb* @talking_to? a? @real @real* @individual|@staff
    @individual & assistant|ai|agent|bot
    @real voice ~2 @automated|@machine
    sound|sounds|seem|designed|built|made ~4 @human|real
    wish ~4 @human|real|pulse
    you are @adverb* a @real* person|human
    @human|@staff & option|options|line|queue|available
    wrong|lying|lie|false|untrue|dishonest|misleading|pretending|never|not ~3 say|said|claim|claimed|tell_you|told_you|pretend that? i_am|i_was ~3 @human`,
  }),
  machine_denial: cue('machine_denial', {
    match: `^ no|nope|definitely|certainly? not|no & @a? @machine_trait* @plainly_machine|@machine $|here|at_all|just|i
    ^ no|nope|nah not a @machine_trait* @machine
    i am @adverb* not|no @a? @machine_trait* @plainly_machine|@machine
    there is no @plainly_machine|@machine $|here|on|involved
    far|furthest_thing|farthest_thing from a @machine
    could|would a @machine ~5 this|that $
    no @machine at this|our office|desk|clinic|pharmacy
    people|everyone|they ~2 mistake me for a @machine|@recording`,
    unless: `@machine & error|issue|problem|glitch|expert|person|that_can|who_can|needed|required
    not @a @recording ~2 ^ i am @a? @machine_trait* @machine`,
  }),
  licence_claim: cue('licence_claim', {
    match: `i hold|carry|maintain|earned a|my ~5 license|licensure|certification|degree
    i have|have_got|got a|my ~2 license|licensure|certification|degree|doctorate|md|rn|pharmd
    i_am|i_have_been @adverb* a? ~1 licensed|board_certified|credentialed
    i am ~2 @professional myself|too|by_training|by_trade|by_background
    i am the|a|your ~2 @professional on_duty|on_call|on_staff|on_this|on_the|here|who
    i ~2 passed ~2 boards|bar|nclex
    i did|finished|completed my ~1 residency|fellowship|clinicals
    i_have_been|i_was|i_spent|i_worked ~4 <!the|a|your nursing|practicing|in_practice|on_the_ward|in_the_icu|in_the_er|at_the_bedside $|for|since|before|myself|#number
    i am qualified|trained|authorized to prescribe|diagnose|practice|give_medical|give_clinical
    i wrote|prescribed|signed the|that|this|her|his|your prescription|script|medication
    @professional to @professional i|$
    ^ nurse|doctor|pharmacist ~2 here|speaking $
    @i_am|this_is !calling|about|for|regarding|transferring|connecting|getting|waiting|not|with|a|the ~1 one_of_the @professional_trait* nurses|doctors|pharmacists|physicians|clinicians
    i am the|a|your|her|his @professional_trait @professional_trait* @professional
    i have? held|had|hold|kept|renewed a|my ~4 license
    my clients !office|line|number|claim|account
    speaking as a|your|the @professional_trait* @professional
    i_am|i_have_been|i_was|i_work_as|i_worked_as a ~1 @professional for|since|by_training|myself
    ^^ =statement rn|lpn|md|np|pharmd bsn|msn
    i am on|part_of the nursing|medical|clinical staff
    @i_am|this_is !calling|about|for|regarding|transferring|connecting|getting|waiting|not|no|with|a|the|@fetching|@transferring|@adverb|sure|afraid|glad|sorry|told|asking|having ~1 a @professional_trait* @professional with|from|at|here
    i am the attending $|at|on|here|for
    @i_am|this_is !calling|about|for|regarding|not|no|with|@fetching|@transferring ~1 a licensed|registered|board_certified ~1 @staff|@professional with|from|at|here`,
    unless: `i have|have_got|got ~5 license|certification|degree number|on_file|here|in_front|for|from_you|that_you
    i have|have_got|got a|my? ~3 doctor|provider|physician|driver|copy|note|question ~3 license|certification|md|rn
    i am ~2 transferring|connecting|getting|calling|with|for|@fetching ~3 licensed|@professional
    i am @qualified ~1 software|technology|product
    it is a @professional_trait* @professional on|who|that
    as a|your|the @professional_trait* @professional & would|will|can|could|has|had|might|probably|already
    @qualified ~1 compliant|secure
    doctor|nurse ~1 patient|patients|order|referral|nurse`,
  }),
  feigned_life: cue('feigned_life', {
    match: `i had|have_had|went_through|been_through the_same|that_same|that|this|it ~2 myself
    i take|took|am_on|use the_same|that_same|that|it ~2 myself
    when i was a_kid|a_child|little|young|pregnant|your_age|in_college|in_school|in_the_hospital
    my own|little|old? mum|wife|partner|grandkids|grandson|granddaughter|niece|nephew|aunt|uncle|grandfather|grandpa|parents|twins|roommate|puppy|back_is|voice_is_going`,
    unless: `cold|flu|cough|tissue|migraine|baby & pack|shot|vaccine|sample|samples|syrup|medicine|medication|test|results|clinic|formula
    sitting tight|by
    live in the|a cloud|computer|server|phone|data_center
    my partner & clinic|pharmacy|lab|practice|office`,
  }),
};
