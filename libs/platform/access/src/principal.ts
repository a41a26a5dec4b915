import { ProbativeError } from '#lib/domain/events';

/** No scope implies another. */
export const SCOPE_MEANINGS = {
  ingest: 'Send evidence and live turns.',
  read: 'Query everything but spoken text.',
  text: 'See spoken text, and the raw events and rejections that may hold it.',
  triage: 'Classify and sync findings, review calls, and retract and supersede evidence.',
  export: 'Request and download exports.',
  admin: 'Manage keys, seal stored speech, see who read it, and rebuild the read models.',
  erase: "Erase calls' speech, and place and release holds.",
} as const;

export type Scope = keyof typeof SCOPE_MEANINGS;
export const SCOPES = Object.keys(SCOPE_MEANINGS) as Scope[];

/** Who is asking. Its name becomes the submitter of the events that it sends. */
export interface Principal {
  name: string;
  scopes: readonly Scope[];
  /** Set if it is bound to these actors, and may touch only their sessions. */
  actors?: string[];
}

/** Someone on the server's own machine, with no credential or with the data folder's own. */
export const LOCAL: Principal = { name: 'local', scopes: SCOPES };

export const can = (principal: Principal, scope: Scope): boolean => principal.scopes.includes(scope);

export function requireScope(principal: Principal, scope: Scope): void {
  if (can(principal, scope)) return;
  throw new ProbativeError(
    'FORBIDDEN',
    `This needs the scope "${scope}", and the credential has ${principal.scopes.join(', ') || 'none'}.`,
  );
}
