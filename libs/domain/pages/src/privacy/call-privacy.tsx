import type { VNode } from 'preact';
import type { ErasureData } from '#lib/domain/graphql';
import { Section } from '../parts/layout.js';
import { Time } from '../parts/values.js';
import { finalityOf, NOT_FINAL } from '../text/privacy.js';

/** These are forms and not links, since most readers lack the scopes that they need. */
export function CallPrivacy({ id, erasure }: { id: string; erasure: ErasureData | null }): VNode {
  return (
    <Section title="Its speech">
      {erasure && (
        <p>
          {erasure.submitter} erased it at <Time at={erasure.at} />: <q>{erasure.reason}</q> The erasure is{' '}
          {finalityOf(erasure)}. {!erasure.final && NOT_FINAL}
        </p>
      )}
      <form class="fields" action="/reads" aria-label="Who read it">
        <input type="hidden" name="id" value={id} />
        <button>Show who read it</button>
      </form>
      {!erasure && (
        <form class="fields" action="/erase" aria-label="Erase it">
          <input type="hidden" name="calls" value={id} />
          <button>Show what erasing would touch</button>
        </form>
      )}
    </Section>
  );
}
