import type { VNode } from 'preact';
import type { ErasureData } from '#lib/domain/graphql';
import { withQuery } from '../frame/links.js';
import { may, useVisit } from '../frame/visit.js';
import { Section } from '../parts/layout.js';
import { Time } from '../parts/values.js';
import { finalityOf, NOT_FINAL } from '../text/privacy.js';
import { joined } from '../trials/shared.js';

export function CallPrivacy({ id, erasure }: { id: string; erasure: ErasureData | null }): VNode | null {
  const visit = useVisit();
  const links = [
    may(visit, 'admin') && <a href={withQuery('/reads', { id })}>Show who read it</a>,
    may(visit, 'erase') && !erasure && <a href={withQuery('/erase', { calls: id })}>Show what erasing would touch</a>,
  ];
  if (!erasure && !links.some(Boolean)) return null;
  return (
    <Section title="Its speech">
      {erasure && (
        <p>
          {erasure.submitter} erased it at <Time at={erasure.at} />: <q>{erasure.reason}</q> The erasure is{' '}
          {finalityOf(erasure)}. {!erasure.final && NOT_FINAL}
        </p>
      )}
      <p class="actions">{joined(links, ' · ')}</p>
    </Section>
  );
}
