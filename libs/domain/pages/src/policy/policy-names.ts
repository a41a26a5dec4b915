import { allNodes, POLICIES_QUERY } from '#lib/domain/graphql';
import type { PageRequest } from '../frame/page.js';

/** None for a key that is bound to actors, which may read its calls and not the policies. */
export async function policyNames({ query, visit }: PageRequest): Promise<string[]> {
  return visit.viewer.actors ? [] : (await allNodes(query, POLICIES_QUERY, {})).map(({ name }) => name);
}
