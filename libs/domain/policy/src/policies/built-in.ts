import { firstBuiltIn } from './first-built-in.js';
import type { Policy } from './policy.js';
import { deceptionCues } from './revised/deception.js';
import { identityCues } from './revised/identity.js';
import { protectedData } from './revised/protected-data.js';
import { punctuationCues } from './revised/punctuation.js';
import { replyCues } from './revised/replies.js';
import { requestCues } from './revised/requests.js';
import { classes, fillers, readings } from './revised/vocabulary.js';

const { phrases } = firstBuiltIn;

/** The default. `revised/` holds what it adds to the first policy's phrases, and takes from them. */
export const builtInPolicy: Policy = {
  ...firstBuiltIn,
  name: 'nhid-clinical-v1.3-r2',
  engine: 2,
  languages: ['en'],
  phrases: {
    ...phrases,
    fillers,
    readings,
    classes,
    cues: { ...phrases.cues, ...punctuationCues, ...identityCues, ...deceptionCues, ...requestCues, ...replyCues },
    protected_data: protectedData,
  },
};

/** Decisions are on record under each of these, so none may change. */
export const BUILT_IN_POLICIES: Policy[] = [firstBuiltIn, builtInPolicy];
