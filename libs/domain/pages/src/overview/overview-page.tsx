import { compact } from 'es-toolkit';
import type { VNode } from 'preact';
import { countOf, whole } from '#lib/domain/events';
import { gql } from '#lib/domain/graphql';
import { FindingTable, LISTED_FINDINGS, NOT_RESOLVED } from '../findings/finding-table.js';
import { consoleAddress } from '../frame/links.js';
import type { Page, PageRequest } from '../frame/page.js';
import { NothingStored } from '../import/import-page.js';
import { Concerns, concernsOf, readOversight, type Concern } from '../ledger/oversight.js';
import { Section } from '../parts/layout.js';
import { joined } from '../trials/shared.js';
import { RELEASES_QUERY, ReleaseTable } from '../verdicts/release-table.js';

const [FINDINGS, RELEASES, EVALUATIONS] = [5, 10, 100];

const COUNTS = gql(`query ($first: Int) { campaigns(first: 1) { totalCount }
  evaluations(first: $first, reverse: true) { totalCount nodes { releases } }
  pending: reviews(status: PENDING, first: 1) { totalCount }
  rejections: newestRejections(first: 1) { totalCount } conflicts: newestConflicts(first: 1) { totalCount } }`);

const ANY_CALL = gql('{ sessions(order: NEWEST, first: 1) { nodes { id } } }');

interface Part {
  concerns: Concern[];
  leftOut?: Concern | false;
  view: VNode | null;
}

async function findingsPart({ query, visit, maxRows }: PageRequest): Promise<Part> {
  const asked = { newestFirst: true, isBound: visit.viewer.actors !== undefined, first: Math.min(FINDINGS, maxRows) };
  const { nodes, totalCount } = (await query(LISTED_FINDINGS, { ...asked, status: ['OPEN', 'REGRESSED'] })).findings;
  if (!totalCount) return { concerns: [], view: null };
  const href = consoleAddress({ page: 'findings', status: NOT_RESOLVED });
  const view = (
    <Section title="Newest findings that are not resolved">
      <FindingTable findings={nodes} />
      {totalCount > nodes.length && (
        <p>
          <a href={href}>All {whole(totalCount)}</a>
        </p>
      )}
    </Section>
  );
  return { concerns: [{ message: `${countOf(totalCount, 'finding')} not resolved`, href }], view };
}

async function releasesPart({ query, maxRows }: PageRequest): Promise<Part> {
  const { nodes, totalCount, pageInfo } = (await query(RELEASES_QUERY, { first: Math.min(RELEASES, maxRows) }))
    .releases;
  if (nodes.length === 0) return { concerns: [], view: null };
  const concerns = nodes
    .filter(({ gate }) => !gate.open)
    .map(({ id }) => ({ message: `The gate of ${id} is closed`, href: consoleAddress({ page: 'release', id }) }));
  const view = (
    <Section title="Newest releases">
      <ReleaseTable releases={nodes} />
    </Section>
  );
  const older = `The gates of ${countOf((totalCount ?? 0) - nodes.length, 'older release')}`;
  return { concerns, leftOut: pageInfo.hasNextPage && { message: older, href: '/releases' }, view };
}

const linkTo = (href: string, noun: string, { totalCount }: { totalCount: number | null }): VNode | null =>
  totalCount ? <a href={href}>{countOf(totalCount, noun)}</a> : null;

export const overviewPage: Page = {
  path: '/',
  section: 'Overview',
  async show(request) {
    const { query, visit } = request;
    const findings = await findingsPart(request);
    const calls = (await query(ANY_CALL)).sessions.nodes.length > 0 && <a href="/calls">calls</a>;
    if (visit.viewer.actors) {
      const body = [
        calls || findings.view ? (
          <Concerns concerns={findings.concerns} none="No finding is open." />
        ) : (
          <NothingStored what="call" />
        ),
        calls && <p>See the rates of your {calls}.</p>,
        findings.view,
      ];
      return { title: 'Overview', body };
    }
    const releases = await releasesPart(request);
    const { campaigns, evaluations, pending, rejections, conflicts } = await query(COUNTS, {
      first: Math.min(EVALUATIONS, request.maxRows),
    });
    const concerns = compact([
      ...concernsOf(await readOversight(request)),
      ...releases.concerns,
      ...findings.concerns,
      pending.totalCount && { message: `${countOf(pending.totalCount, 'review')} awaiting approval`, href: '/reviews' },
    ]);
    const evidence = compact([
      linkTo('/evaluations', 'evaluation', evaluations),
      linkTo('/campaigns', 'campaign', campaigns),
      calls,
    ]);
    const leftOut = compact([
      releases.leftOut,
      evaluations.nodes.some(({ releases: named }) => named.length === 0) && {
        message: 'Evaluations with no release, which no gate judges',
        href: '/evaluations',
      },
      rejections.totalCount && {
        message: countOf(rejections.totalCount, 'rejected record'),
        href: '/ledger#rejections',
      },
      conflicts.totalCount && {
        message: countOf(conflicts.totalCount, 'conflicting record'),
        href: '/ledger#conflicts',
      },
    ]);
    const body = (
      <>
        {evidence.length === 0 && <NothingStored what="evidence" />}
        {evidence.length + concerns.length + leftOut.length > 0 && (
          <Concerns concerns={concerns} leftOut={leftOut} none="No finding is open, and no gate is closed." />
        )}
        {evidence.length > 0 && <p>Stored: {joined(evidence)}.</p>}
        {releases.view}
        {findings.view}
      </>
    );
    return { title: 'Overview', body };
  },
};
