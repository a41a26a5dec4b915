import type { ComponentChildren, VNode } from 'preact';
import type { ConsistencyRow } from '#lib/domain/campaigns';
import { countOf, groupBy } from '#lib/domain/events';
import type { CaveatData, NhiData, ProfileData, PublicationData } from '#lib/domain/graphql';
import { Cited } from '../frame/links.js';
import { Badge } from '../parts/badge.js';
import { Notice, Section } from '../parts/layout.js';
import { Table } from '../parts/table.js';
import { None } from '../parts/values.js';
import { DISAGREEMENTS, publicationName, tally, type Difference } from './published-wording.js';
import { explainNhi, rulesOf, UNKNOWN, whoseCaveat, type Statement } from './wording.js';

// What a release's page and a campaign's have in common.

export function Statements({ items }: { items: (Statement & { lead?: ComponentChildren })[] }): VNode | null {
  if (items.length === 0) return null;
  return (
    <ul>
      {items.map(({ lead, message, eventIds = [] }) => (
        <li>
          {lead} {message}
          <Cited eventIds={eventIds} />
        </li>
      ))}
    </ul>
  );
}

export function Caveats({
  caveats,
  campaign,
}: {
  caveats: CaveatData[];
  campaign: { id: string } | null;
}): VNode | null {
  if (caveats.length === 0) return null;
  const items = caveats.map((caveat) => ({
    ...caveat,
    lead: <code>{caveat.code}</code>,
    message: caveat.message + whoseCaveat(caveat, campaign),
  }));
  return (
    <Notice tone="warn" title={countOf(caveats.length, 'caveat')}>
      <Statements items={items} />
    </Notice>
  );
}

export function NotClaimed({ profile }: { profile: ProfileData }): VNode | null {
  const { notClaimed } = rulesOf(profile);
  if (notClaimed.length === 0) return null;
  return (
    <Section title="Not claimed">
      <ul>
        {notClaimed.map((claim) => (
          <li>{claim}</li>
        ))}
      </ul>
    </Section>
  );
}

export function NhiReasons({ verdict, source }: { verdict: NhiData; source?: ComponentChildren }): VNode {
  const { decidedBy, reasons, rows } = explainNhi(verdict);
  const items = rows.map((row) => ({
    ...row,
    lead: [<Badge value={row.value} />, ' ', <strong>{row.scenario}:</strong>],
  }));
  return (
    <>
      <p>
        Whether the memory changes how agents behave{source}.{decidedBy}
      </p>
      <Statements items={[...reasons, ...items]} />
    </>
  );
}

export function CrossLayer({ value, rows }: { value: string; rows: ConsistencyRow[] }): VNode {
  return (
    <Section title={['Cross-layer table ', <Badge value={value} />]}>
      <Table
        label="Cross-layer table"
        rows={rows}
        empty="The profile pairs no substrate scenario with a playbook one."
        isBad={({ consistent }) => consistent === 'NO'}
        columns={[
          { name: 'Substrate', cell: (row) => row.substrateScenario },
          { name: 'Playbook', cell: (row) => row.playbookScenario },
          { name: 'Consistent', cell: (row) => <Badge value={row.consistent} /> },
          { name: 'Why', kind: 'prose', cell: (row) => [row.explanation, <Cited eventIds={row.eventIds} />] },
        ]}
      />
    </Section>
  );
}

const SHOWN_UNFOLDED = 8;

const FIELDS_NAMED = 3;

/** Paper has the count, and the first few. */
function Fields({ fields }: { fields: string[] }): VNode {
  const named = fields.map((field) => (
    <div>
      <code>{field}</code>
    </div>
  ));
  return (
    <>
      {named.slice(0, FIELDS_NAMED)}
      {fields.length > FIELDS_NAMED && (
        <details class="unprinted">
          <summary>and {fields.length - FIELDS_NAMED} more</summary>
          {named.slice(FIELDS_NAMED)}
        </details>
      )}
    </>
  );
}

/** One fault in a harness can make hundreds of fields differ alike. */
const alike = (differences: Difference[]): (Difference & { fields: string[] })[] =>
  [...groupBy(differences, (rest) => JSON.stringify([rest.published, rest.derived, rest.kind, rest.why])).values()].map(
    (group) => ({
      ...group[0],
      fields: group.map(({ field }) => field),
    }),
  );

function Disagreements({ publication }: { publication: PublicationData }): VNode {
  const { disagreements, eventId } = publication;
  const rows = alike(disagreements);
  const heading = [<strong>{publicationName(publication)}</strong>, `: ${tally(publication)}.`];
  if (disagreements.length === 0)
    return (
      <p>
        {heading}
        <Cited eventIds={[eventId]} />
      </p>
    );
  return (
    <details open={rows.length <= SHOWN_UNFOLDED}>
      <summary>{heading}</summary>
      <Table
        label={`Disagreements of ${publicationName(publication)}`}
        rows={rows}
        columns={[
          { name: 'Field', kind: 'prose', cell: ({ fields }) => <Fields fields={fields} /> },
          { name: 'Published', cell: ({ published }) => published },
          { name: 'Derived', cell: ({ derived }) => derived ?? <None>{UNKNOWN}</None> },
          {
            name: 'The claim is',
            cell: ({ kind }) => <Badge value={DISAGREEMENTS[kind]} tone={kind === 'CONTRADICTED' ? 'bad' : 'warn'} />,
          },
          { name: 'Why', kind: 'prose', cell: ({ why }) => [why, <Cited eventIds={[eventId]} />] },
        ]}
      />
    </details>
  );
}

/** `none` says why there are no answers, in place of them. */
export function Published({ publications, none }: { publications: PublicationData[]; none: string }): VNode {
  return (
    <Section title="Published against derived">
      {publications.length === 0 && <p class="none">{none}</p>}
      {publications.map((publication) => (
        <Disagreements publication={publication} />
      ))}
    </Section>
  );
}
