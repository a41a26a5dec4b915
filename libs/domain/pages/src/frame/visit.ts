import { createContext } from 'preact';
import { useContext } from 'preact/hooks';

/** What was typed into a form that was not accepted. */
export interface Draft {
  /** The form's name on its page. */
  form: string;
  fields: [name: string, value: string][];
  /** Why not. */
  message: string;
}

/** Who reads a page, and at which address. */
export interface Visit {
  /** `actors` is set if the credential is bound to those. */
  viewer: { name: string; scopes: readonly string[]; actors?: string[] };
  /** The page's path and query. */
  address: string;
  /** Where `probative import` can reach this store. Null if another service takes the evidence. */
  importUrl: string | null;
  needsKey: boolean;
  draft?: Draft;
}

/** Null in an export's report, which has no reader to act. */
export const Visiting = createContext<Visit | null>(null);

export const useVisit = (): Visit | null => useContext(Visiting);

/** A key that is bound to actors may only read, and export its own calls. */
export function may(visit: Visit | null, scope: string): boolean {
  if (!visit?.viewer.scopes.includes(scope)) return false;
  return !visit.viewer.actors || ['ingest', 'text', 'export'].includes(scope);
}
