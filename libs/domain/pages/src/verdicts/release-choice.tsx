import type { VNode } from 'preact';
import { gql, RELEASE_ID_QUERY } from '#lib/domain/graphql';
import { found, type PageRequest } from '../frame/page.js';
import { Choice } from '../parts/forms.js';

const NEWEST = gql('query ($first: Int) { releases(order: NEWEST, imported: true, first: $first) { nodes { id } } }');

/** In an address, it stands for what names no release. No release can be called this. */
export const NO_RELEASE = '\t';

/** Offers the newest. An older release's own page leads to its lists. */
export async function releaseChoice({ query, params }: PageRequest, offersNone = false): Promise<VNode> {
  const ids = (await query(NEWEST)).releases.nodes.map(({ id }) => id);
  const options = offersNone ? [...ids, NO_RELEASE] : ids;
  const nameOf = (id: string): string => (id === NO_RELEASE ? '(no release)' : id);
  return <Choice label="Release" name="release" value={params.release} options={options} blank="Any" nameOf={nameOf} />;
}

/** The release of a filter. An unknown one is refused, since its empty list would read as a clean record. */
export async function chosenRelease({ query, params }: PageRequest): Promise<string | undefined> {
  const id = params.release?.trim();
  return id ? found((await query(RELEASE_ID_QUERY, { id })).release, 'release', id).id : undefined;
}
