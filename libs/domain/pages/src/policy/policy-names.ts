import { codeOf } from '#lib/domain/events';
import { allNodes, POLICIES_QUERY, type RunQuery } from '#lib/domain/graphql';

/** None for a key that is bound to actors, which may read its calls and not the policies. */
export async function policyNames(query: RunQuery): Promise<string[]> {
  try {
    return (await allNodes(query, POLICIES_QUERY, {})).map(({ name }) => name);
  } catch (error) {
    if (codeOf(error) === 'FORBIDDEN') return [];
    throw error;
  }
}
