import type { ApiClient } from '#lib/client';
import { gql } from '#lib/domain/graphql';
import { warn } from './output.js';

/** A key that may export need not be one that may read, and is then told nothing. */
export async function warnOfWitnesses(api: ApiClient): Promise<void> {
  const { data } = await api.graphql(gql('{ witnesses { name error } }'));
  if (data?.witnesses.length === 0 && process.env.PROBATIVE_WITNESSES)
    warn('No witness has cosigned: a server answered this command, and PROBATIVE_WITNESSES must be set on that.');
  for (const { name, error } of data?.witnesses ?? [])
    if (error !== null) warn(`The witness ${name} has not cosigned: ${error}.`);
}
