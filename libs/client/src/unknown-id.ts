import { gql } from '#lib/domain/graphql';
import type { ApiClient } from './api-client.js';
import { ApiError } from './api-error.js';

/** The error for an id that names nothing, with the releases that could have been meant. */
export async function unknownId(api: ApiClient, kind: string, id: string): Promise<ApiError> {
  const { releases } = await api.query(gql('{ releases(first: 10) { nodes { id } pageInfo { hasNextPage } } }'));
  const names = releases.nodes.map((release) => release.id).join(', ');
  const known = `Releases: ${names}${releases.pageInfo.hasNextPage ? ' and more' : ''}.`;
  return new ApiError('NOT_FOUND', `There is no ${kind} "${id}". ${names ? known : 'The store has no release.'}`);
}
