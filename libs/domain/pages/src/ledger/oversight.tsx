import { compact } from 'es-toolkit';
import type { VNode } from 'preact';
import { countOf, listOf, whole } from '#lib/domain/events';
import { gql, RESTORE, type ResultOf } from '#lib/domain/graphql';
import { describeSender, isTroubled } from '#lib/domain/senders';
import type { PageRequest } from '../frame/page.js';
import { Notice, Section } from '../parts/layout.js';
import { Table } from '../parts/table.js';
import { None, Time } from '../parts/values.js';

const [LISTED_SENDERS, LISTED_NUMBERS] = [100, 10];

/** What shows whether the ledger is whole, and seen by others. */
const OVERSIGHT_QUERY = gql(
  `query ($senders: Int, $numbers: Int) { ledger { halted lag { events } restores { ...Restore } }
    witnesses { name lastCosignedAt eventsBehind behindSince error }
    senders(first: $senders, troubledFirst: true) { id received declaredUpTo lastReceivedAt
      missingCount missing(first: $numbers) { from to } reusedCount reused(first: $numbers) } }`,
  [RESTORE],
);
type Oversight = ResultOf<typeof OVERSIGHT_QUERY> & { hasMoreSenders: boolean };

export async function readOversight({ query, maxRows }: PageRequest): Promise<Oversight> {
  const senders = Math.min(LISTED_SENDERS, maxRows);
  const answer = await query(OVERSIGHT_QUERY, { senders, numbers: Math.min(LISTED_NUMBERS, maxRows) });
  return { ...answer, hasMoreSenders: answer.senders.length === senders };
}

export interface Concern {
  message: string;
  href: string;
}

/** Why the answers may not be whole, or not seen by others. */
export function concernsOf({ ledger: { halted, lag }, witnesses, senders }: Oversight): Concern[] {
  const failing = witnesses.filter(({ error }) => error !== null);
  const troubled = senders.filter(isTroubled);
  const behind = lag
    ? `${countOf(lag.events, 'event')} not yet recorded, and in no answer`
    : 'Kafka did not answer, so the lag is unknown';
  return compact([
    halted !== null && { message: halted, href: '/ledger' },
    lag?.events !== 0 && { message: behind, href: '/ledger#checkpoints' },
    troubled.length > 0 && {
      message: `${countOf(troubled.length, 'sender')} with missing or misnumbered records`,
      href: '/ledger#senders',
    },
    failing.length > 0 && {
      message: `Not cosigned by ${listOf(failing.map(({ name }) => name))}`,
      href: '/ledger#witnesses',
    },
  ]);
}

const Links = ({ to }: { to: Concern[] }): VNode => (
  <ul>
    {to.map(({ message, href }) => (
      <li>
        <a href={href}>{message}</a>
      </li>
    ))}
  </ul>
);

interface ConcernsProps {
  concerns: Concern[];
  none: string;
  /** What the conclusion says nothing about. */
  leftOut?: Concern[];
}

export function Concerns({ concerns, none, leftOut = [] }: ConcernsProps): VNode {
  const tone = concerns.length > 0 ? 'bad' : leftOut.length > 0 ? 'warn' : 'good';
  return (
    <Notice tone={tone} title={concerns.length > 0 ? 'This needs attention:' : none}>
      {concerns.length > 0 && <Links to={concerns} />}
      {leftOut.length > 0 && [<p>This leaves out:</p>, <Links to={leftOut} />]}
    </Notice>
  );
}

export function WitnessTable({ witnesses }: Oversight): VNode {
  return (
    <Section title="Witnesses">
      <Table
        label="Witnesses"
        rows={witnesses}
        empty="None is set in PROBATIVE_WITNESSES, so auditors must take this server's word for its history and its clock."
        isBad={({ error }) => error !== null}
        columns={[
          { name: 'Witness', cell: ({ name }) => name },
          {
            name: 'Behind',
            kind: 'prose',
            cell: ({ eventsBehind, behindSince, error }) => [
              eventsBehind === 0
                ? 'Up to date'
                : [`${countOf(eventsBehind, 'event')}, since `, <Time at={behindSince} />],
              error !== null && <div>Its last request failed: {error}.</div>,
            ],
          },
          {
            name: 'Last cosigned',
            cell: ({ lastCosignedAt }) => (lastCosignedAt ? <Time at={lastCosignedAt} /> : <None>never</None>),
          },
        ]}
      />
    </Section>
  );
}

export function SenderTable({ senders, hasMoreSenders }: Oversight): VNode {
  return (
    <Section title="Senders">
      {hasMoreSenders && <p class="faint">The {whole(senders.length)} with the most missing.</p>}
      <Table
        label="Senders"
        rows={senders}
        empty="No sender numbers its records, so one that was lost on its way would not show."
        isBad={isTroubled}
        columns={[
          { name: 'Sender', cell: ({ id }) => id },
          { name: 'Records', kind: 'prose', cell: (sender) => `${describeSender(sender)}.` },
          { name: 'Last heard from', cell: ({ lastReceivedAt }) => <Time at={lastReceivedAt} /> },
        ]}
      />
    </Section>
  );
}
