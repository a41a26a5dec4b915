import { uniq } from 'es-toolkit';
import type { VNode } from 'preact';
import { allNodes, gql } from '#lib/domain/graphql';
import { CONTROLS } from '#lib/domain/policy';
import { oneOf, type PageRequest } from '../frame/page.js';
import { Choice } from '../parts/forms.js';
import { Notice } from '../parts/layout.js';
import { policyNames } from '../policy/policy-names.js';
import { NO_ACTOR } from '../text/calls.js';
import { UNNAMED_ACTOR } from './call-filter.js';

const GROUPS = gql(`query ($period: RatePeriod, $byActor: Boolean, $actor: String, $after: String) {
  page: callRates(period: $period, byActor: $byActor, actor: $actor, after: $after) {
    nodes { period actor controls { control } } pageInfo { hasNextPage endCursor } } }`);

export type CallChoices = Record<'months' | 'actors' | 'controls' | 'versions', string[]>;

/** What the filters offer: all that any stored call has. */
export async function callChoices(request: PageRequest): Promise<CallChoices> {
  const { query, visit } = request;
  const own = visit.viewer.actors;
  const months = [];
  for (const actor of own ?? [null])
    months.push(...(await allNodes(query, GROUPS, { period: 'MONTH' as const, actor })));
  return {
    months: uniq(months.flatMap(({ period }) => period ?? [])).sort(),
    actors: own ?? (await allNodes(query, GROUPS, { byActor: true })).map(({ actor }) => actor ?? UNNAMED_ACTOR),
    controls: uniq([...CONTROLS, ...months.flatMap(({ controls }) => controls.map(({ control }) => control))]),
    versions: await policyNames(request),
  };
}

export const chosenActor = (actors: string[], given?: string): string | undefined =>
  oneOf(actors, given, `No call has the actor "${given ?? ''}".`);

/** `needsOne` is for a reader who may see only its own actors, one at a time. */
export function ActorChoice({
  actors,
  value,
  needsOne,
}: {
  actors: string[];
  value?: string;
  needsOne?: boolean;
}): VNode {
  const nameOf = (id: string): string => (id === UNNAMED_ACTOR ? `(${NO_ACTOR})` : id);
  return (
    <Choice
      label="Actor"
      name="actor"
      value={value}
      options={actors}
      blank={needsOne ? undefined : 'All actors'}
      nameOf={nameOf}
    />
  );
}

/** A call may report a version that is not registered, so one that matches nothing is named and not refused. */
export function UnknownVersion({ version, known }: { version?: string; known: string[] }): VNode | null {
  if (!version?.trim() || known.length === 0 || known.includes(version.trim())) return null;
  return <Notice tone="warn" title={`No policy "${version}" is registered. These are: ${known.join(', ')}.`} />;
}
