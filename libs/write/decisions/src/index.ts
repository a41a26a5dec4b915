export { ActivePolicy } from './active-policy.js';
export { Decider, turnLink } from './decider.js';
