// Many transcripts have no punctuation, and utterances are joined without any. These say where it would stand.
import { rule } from '../phrases/notation.js';

const AUXILIARY = 'am|are|is|was|were|do|does|did|can|could|would|will|may|shall|should|have';

export const punctuationCues = {
  clause_start: rule(
    `<!@subordinator|${AUXILIARY} i am|will|can|do|have|need|want|would|was|promise|assure|swear|understand|get|hear
    <!@subordinator|@not|${AUXILIARY}|be|for this_is|my_name_is|let_me|let_us|thank_you|thanks|anyway|go_ahead|one_moment|hold_on|hang_on|putting_you|transferring_you|connecting_you
    <!@subordinator|${AUXILIARY}|a|the|for|with|of|about|on|at|in you_are|you_have_reached|we_are|we_can|we_will|we_do|it_is|that_is|there_is &`,
    `@person|@machine|one & i|we can|could
    @person|@machine|one & that is`,
  ),
  question_start: rule(
    `=statement <!@subordinator|i|we|they|it|this|there|will|can|would|could|may|i_will are_you|am_i|can_i|could_i|may_i|can_you|could_you|would_you|will_you|do_you|did_you|shall_i|is_there|is_this
    =statement ^ what|when|which|who|where|how|why ${AUXILIARY}|much|many|long|day|time|number|date
    =statement <!@subordinator|is|see|check|about|out what_is|what_was|when_is|when_was|who_is|how_can|how_may|how_is`,
  ),
};
