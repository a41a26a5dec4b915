import { protectedData as first } from '../phrases/protected-data.js';
import { amended } from './amend.js';

const VALUE = '#identifier|#digits|#five-digits';

export const protectedData = {
  ...first,
  member_id: amended(first.member_id, {
    match: `member|subscriber|policy|id is? @letter @letter* ${VALUE}
    what_is|read_me|give_me|read_off ~3 number|numbers|id ~3 ~3 card`,
    unless: `photo|picture|valid|government id
    bring ~4 id`,
  }),
  claim_number: amended(first.claim_number, { match: `claim is? @letter @letter* ${VALUE}` }),
  prior_auth_number: amended(first.prior_auth_number, { match: `authorization|auth is? @letter @letter* ${VALUE}` }),
  procedure_code: amended(first.procedure_code, {
    match: `code billed|submitted|used|requested is|was #five-digits|#identifier`,
  }),
  social_security_number: amended(first.social_security_number, {
    match: `your|her|his|the social $|security
    last #number|digits ~3 social`,
    unless: `social security office|administration|check|benefits|income|disability`,
  }),
};
