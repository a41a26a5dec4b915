import { firstBuiltIn } from './first-built-in.js';
import type { Policy } from './policy.js';

/** The default. */
export const builtInPolicy: Policy = { ...firstBuiltIn, name: 'nhid-clinical-v1.3-r2', engine: 2, languages: ['en'] };

/** Decisions are on record under each of these, so none may change. */
export const BUILT_IN_POLICIES: Policy[] = [firstBuiltIn, builtInPolicy];
