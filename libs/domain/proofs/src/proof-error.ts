/** The text is not in the format that it must have, or its signature is wrong. */
export class ProofError extends Error {}
