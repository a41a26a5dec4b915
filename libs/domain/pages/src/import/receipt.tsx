import type { VNode } from 'preact';
import { countOf, whole, type Receipt } from '#lib/domain/events';
import type { PageContent } from '../frame/console-frame.js';
import { Named } from '../frame/links.js';
import { sourceOf } from '../ledger/event-page.js';
import { Facts, Notice, Section } from '../parts/layout.js';
import { Table } from '../parts/table.js';
import { describeCalls, describeOutranked, describeReceipt } from '../text/receipt.js';
import { joined } from '../trials/shared.js';
import { HowToImport } from './import-page.js';

const LISTED = 50;

function Problems({ problems, rejected, conflicts }: Receipt): VNode | null {
  const [shown, total] = [problems.slice(0, LISTED), rejected + (conflicts ?? 0)];
  if (shown.length === 0) return null;
  return (
    <Section title="What was not stored as evidence">
      <Table
        label="Problems"
        rows={shown}
        columns={[
          { name: 'Where', cell: ({ file = null, line = null }) => sourceOf({ file, line }) || 'The upload' },
          { name: 'Cause', kind: 'prose', cell: ({ kind, path, message }) => `${kind} at ${path}: ${message}` },
        ]}
      />
      {total > shown.length && (
        <p>
          The <a href="/ledger#rejections">ledger</a> has all {whole(total)}.
        </p>
      )}
    </Section>
  );
}

/** `stopped` says why an upload was not read to its end. */
export function receiptPage(receipt: Receipt, stopped?: string): PageContent {
  const { evaluations = [], finishedCalls, rejected, conflicts, outranked } = receipt;
  const tone = stopped !== undefined || outranked || rejected + (conflicts ?? 0) > 0 ? 'bad' : 'good';
  const body = (
    <>
      <Notice tone={tone} title={`${describeReceipt(receipt)}.`}>
        {stopped !== undefined && <p>{stopped}</p>}
        {[...describeOutranked(receipt), ...describeCalls(receipt)].map((line) => (
          <p>{line}</p>
        ))}
        {finishedCalls && finishedCalls.notFullyRead > 0 && (
          <p class="actions">
            <a href="/calls?show=not-fully-read#calls">List the calls that were not fully read</a>
          </p>
        )}
      </Notice>
      <Facts
        rows={[
          [
            countOf(evaluations.length, 'evaluation'),
            evaluations.length > 0 &&
              joined(evaluations.slice(0, LISTED).map((id) => <Named page="evaluation" id={id} />)),
          ],
          ['Next', finishedCalls ? <a href="/calls">See the calls</a> : <a href="/">See what needs attention</a>],
        ]}
      />
      <Problems {...receipt} />
      <Section title="Import more">
        <HowToImport />
      </Section>
    </>
  );
  return { title: 'Receipt', body };
}
