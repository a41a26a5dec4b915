import type { VNode } from 'preact';
import { CLASS_MEANINGS } from '#lib/domain/findings';
import { FINDING_FACTS, FINDING_SYNC, gql, type FindingData, type FindingDetail } from '#lib/domain/graphql';
import { Cited, Named } from '../frame/links.js';
import { found, required, type Page } from '../frame/page.js';
import { Badge } from '../parts/badge.js';
import { PostForm } from '../parts/forms.js';
import { Facts, Notice, Section } from '../parts/layout.js';
import { FROM_NEWEST, Listed, readList } from '../parts/lists.js';
import { Table } from '../parts/table.js';
import { Time, words } from '../parts/values.js';
import { IssueLink } from './issue-link.js';
import { TriageFields, triageForm } from './triage-form.js';

const FINDING = gql(
  `query ($fingerprint: ID!, $isBound: Boolean!) { finding(fingerprint: $fingerprint) {
    ...FindingFacts meaning sync @skip(if: $isBound) { ...Sync }
    triage @skip(if: $isBound) { eventId class resolvedThrough reopened reason author submitter at } } }`,
  [FINDING_FACTS, FINDING_SYNC],
);

const OCCURRENCES = gql(`query ($fingerprint: ID!, $first: Int, $after: String, $reverse: Boolean) {
  finding(fingerprint: $fingerprint) { occurrences(first: $first, after: $after, reverse: $reverse) {
    nodes { at campaignId sessionId evaluationId message eventIds }
    totalCount pageInfo { hasNextPage startCursor endCursor } } } }`);

const STATUSES = {
  OPEN: 'It is not resolved.',
  REGRESSED: 'It was resolved, and has come back.',
  RESOLVED: 'It is resolved.',
};

interface TriageProps {
  finding: Pick<FindingData, 'fingerprint' | 'source' | 'status'>;
  decisions: FindingDetail['triage'];
}

function Triage({ finding, decisions }: TriageProps): VNode {
  return (
    <Section title="Triage">
      <Table
        label="Triage decisions"
        rows={decisions.toReversed()}
        empty="Nobody has triaged it."
        columns={[
          { name: 'When', cell: ({ at }) => <Time at={at} /> },
          { name: 'Who', cell: ({ author, submitter }) => (author === null ? submitter : `${author} (${submitter})`) },
          {
            name: 'Decision',
            cell: (triage) =>
              words(
                [triage.class, triage.resolvedThrough && 'resolved', triage.reopened && 'reopened']
                  .filter(Boolean)
                  .join(', '),
              ),
          },
          { name: 'Reason', kind: 'prose', cell: ({ reason, eventId }) => [reason, <Cited eventIds={[eventId]} />] },
        ]}
      />
      <PostForm action={triageForm} name="Triage" hidden={{ fingerprint: finding.fingerprint }} plain>
        <TriageFields action="Triage" findings={[finding]} />
      </PostForm>
    </Section>
  );
}

function Where({ campaignId, evaluationId, sessionId }: FindingDetail['occurrences']['nodes'][number]): VNode {
  if (campaignId !== null) return <Named page="campaign" id={campaignId} />;
  if (evaluationId !== null) return <Named page="evaluation" id={evaluationId} />;
  return sessionId === null ? <>A published summary</> : <Named page="session" id={sessionId} />;
}

export const findingPage: Page = {
  path: '/findings/:fingerprint',
  section: 'Findings',
  async show(request) {
    const fingerprint = required(request, 'fingerprint');
    const asked = { fingerprint, isBound: request.visit.viewer.actors !== undefined };
    const finding = found((await request.query(FINDING, asked)).finding, 'finding', fingerprint);
    const { subject, resolvedIn, sync, triage, status } = finding;
    const occurrences = await readList(
      request,
      { noun: 'occurrence', sorts: FROM_NEWEST, anchor: 'occurrences' },
      async (place) =>
        found((await request.query(OCCURRENCES, { fingerprint, ...place })).finding, 'finding', fingerprint)
          .occurrences,
    );
    const body = (
      <>
        <Notice tone={status === 'RESOLVED' ? 'good' : 'bad'} title={STATUSES[status]}>
          <p>{finding.meaning}</p>
        </Notice>
        <Facts
          rows={[
            ['Severity', <Badge value={finding.severity} />],
            ['Status', <Badge value={finding.status} />],
            [
              'Resolved in',
              resolvedIn !== null && (
                <Named page={finding.source === 'TRIALS' ? 'evaluation' : 'campaign'} id={resolvedIn} />
              ),
            ],
            ['Class', `${words(finding.class)}. ${CLASS_MEANINGS[finding.class]}`],
            ['Tracker', sync && [<IssueLink sync={sync} />, sync.lastError ?? sync.reason]],
            ['Release', subject.release !== null && <Named page="release" id={subject.release} />],
            ['First seen', <Time at={finding.firstSeenAt} />],
            ['Rule', <code>{finding.rule}</code>],
            ['Fingerprint', <code>{fingerprint}</code>],
          ]}
        />
        <Section title="Occurrences">
          <Listed list={occurrences} empty="None counts.">
            <ul aria-label="Occurrences">
              {occurrences.nodes.map((occurrence) => (
                <li>
                  <strong>
                    {subject.sender === null ? (
                      <Where {...occurrence} />
                    ) : (
                      <a href="/ledger#senders">{subject.sender}</a>
                    )}
                  </strong>
                  , <Time at={occurrence.at} />
                  <div>
                    {occurrence.message}
                    <Cited eventIds={occurrence.eventIds} />
                  </div>
                </li>
              ))}
            </ul>
          </Listed>
        </Section>
        {triage && <Triage finding={finding} decisions={triage} />}
      </>
    );
    return { title: finding.title, trail: [<a href="/findings">Findings</a>], body };
  },
};
