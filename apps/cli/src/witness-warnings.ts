import type { ApiClient } from '#lib/client';
import { gql } from '#lib/domain/graphql';
import { warn } from './output.js';

/** A key that may export need not be one that may read, and is then told nothing. */
export async function warnOfWitnesses(api: ApiClient): Promise<void> {
  const { data } = await api.graphql(gql('{ witnesses { name error } }'));
  for (const { name, error } of data?.witnesses ?? [])
    if (error !== null) warn(`The witness ${name} has not cosigned: ${error}.`);
}
