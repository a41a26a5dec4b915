import type { VNode } from 'preact';
import { countOf } from '#lib/domain/events';
import { CLASS_MEANINGS } from '#lib/domain/findings';
import { FINDING_QUERY, type FindingDetail } from '#lib/domain/graphql';
import { Cited, Named } from '../frame/links.js';
import { found, nextPage, required, type Page } from '../frame/page.js';
import { Badge } from '../parts/badge.js';
import { Facts, NextPage, Section } from '../parts/layout.js';
import { Table } from '../parts/table.js';
import { Time, words } from '../parts/values.js';
import { IssueLink } from './issue-link.js';
import { TriageFields } from './triage-form.js';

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
    const answer = await request.query(FINDING_QUERY, { fingerprint, after: request.params.after });
    const finding = found(answer.finding, 'finding', fingerprint);
    const { subject, resolvedIn, occurrences } = finding;
    const body = (
      <>
        <p>{finding.meaning}</p>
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
            ['Tracker', [<IssueLink sync={finding.sync} />, finding.sync.lastError ?? finding.sync.reason]],
            ['Release', subject.release !== null && <Named page="release" id={subject.release} />],
            ['First seen', <Time at={finding.firstSeenAt} />],
            ['Rule', <code>{finding.rule}</code>],
            ['Fingerprint', <code>{fingerprint}</code>],
          ]}
        />
        <Section title={countOf(finding.occurrenceCount, 'occurrence')}>
          <ul aria-label="Occurrences, newest first">
            {occurrences.nodes.map((occurrence) => (
              <li>
                <strong>
                  {subject.sender === null ? <Where {...occurrence} /> : <a href="/ledger#senders">{subject.sender}</a>}
                </strong>
                , <Time at={occurrence.at} />
                <div>
                  {occurrence.message}
                  <Cited eventIds={occurrence.eventIds} />
                </div>
              </li>
            ))}
          </ul>
          <NextPage href={nextPage({ ...request, params: {} }, occurrences)} />
        </Section>
        <Section title="Triage">
          <Table
            label="Triage decisions"
            rows={finding.triage}
            empty="Nobody has triaged it."
            columns={[
              { name: 'When', cell: ({ at }) => <Time at={at} /> },
              {
                name: 'Who',
                cell: ({ author, submitter }) => (author === null ? submitter : `${author} (${submitter})`),
              },
              {
                name: 'Decision',
                cell: (triage) =>
                  words(
                    [triage.class, triage.resolvedThrough && 'resolved', triage.reopened && 'reopened']
                      .filter(Boolean)
                      .join(', '),
                  ),
              },
              {
                name: 'Reason',
                kind: 'prose',
                cell: ({ reason, eventId }) => [reason, <Cited eventIds={[eventId]} />],
              },
            ]}
          />
          <form method="post" action="/triage">
            <input type="hidden" name="fingerprint" value={fingerprint} />
            <TriageFields action="Triage" findings={[finding]} />
          </form>
        </Section>
      </>
    );
    return { title: finding.title, trail: [<a href="/findings">Findings</a>], body };
  },
};
