import type { VNode } from 'preact';
import { campaignOfStream, releaseOfStream } from '#lib/domain/campaigns';
import { countOf, ProbativeError, sessionOfStream, whole } from '#lib/domain/events';
import { CHECKPOINTS_QUERY, gql } from '#lib/domain/graphql';
import { READS_STREAM } from '#lib/domain/policy';
import { evaluationOfStream } from '#lib/domain/trials';
import { Named, withQuery } from '../frame/links.js';
import { found, required, type Page } from '../frame/page.js';
import { Facts, Notice, Section } from '../parts/layout.js';
import { None, Time } from '../parts/values.js';
import { formatJson } from './format-json.js';

const EVENT_QUERY = gql(`query ($id: ID!) { event(id: $id) {
  id type stream streamPosition shard position identity occurredAt receivedAt submitter leafHash
  withheld erased payload payloadEncoding source { file fileSha256 line }
  fault { path message } oversized { length } conflictsWith { id } } }`);

const PROOF_QUERY = gql(`query ($id: ID!, $size: Long) {
  event(id: $id) { inclusionProof(treeSize: $size) { leaf treeSize hashes } } }`);

export function StreamName({ stream }: { stream: string }): VNode {
  const owners = {
    campaign: campaignOfStream,
    release: releaseOfStream,
    evaluation: evaluationOfStream,
    session: sessionOfStream,
  };
  for (const page of ['campaign', 'release', 'evaluation', 'session'] as const) {
    const id = owners[page](stream);
    if (id !== null)
      return (
        <>
          {page} <Named page={page} id={id} />
        </>
      );
  }
  return <>{stream}</>;
}

export const sourceOf = ({ file, line }: { file: string | null; line: number | null }): string =>
  [file, line !== null && `line ${line}`].filter(Boolean).join(', ');

/** A server with no signing key, or one that refuses to sign, still has a ledger to show. */
export async function unlessUnsigned<Data>(asked: Promise<Data>): Promise<{ data?: Data; why?: string }> {
  try {
    return { data: await asked };
  } catch (error) {
    if (error instanceof ProbativeError) return { why: error.message };
    throw error;
  }
}

const whyWithheld = (stream: string): string =>
  stream === READS_STREAM
    ? 'your credential lacks the scope "admin"'
    : 'it may hold speech, and your credential lacks the scope "text"';

/** A rejected record is shown as it came, since its fault names a place in that. */
function Payload({
  id,
  payload,
  isRaw,
  canFormat,
}: {
  id: string;
  payload: string;
  isRaw: boolean;
  canFormat: boolean;
}): VNode {
  const formatted = canFormat ? formatJson(payload) : payload;
  return (
    <>
      <pre class="payload" tabIndex={0}>
        {isRaw ? payload : formatted}
      </pre>
      {formatted !== payload && (
        <p class="actions">
          <a href={`${withQuery('/event', { id, raw: isRaw ? null : 'true' })}#payload`}>
            {isRaw ? 'Show it indented' : 'Show it as it was written'}
          </a>
        </p>
      )}
    </>
  );
}

export const eventPage: Page = {
  path: '/event',
  section: 'Ledger',
  async show(request) {
    const { query } = request;
    const id = required(request, 'id');
    const event = found((await query(EVENT_QUERY, { id })).event, 'event', id);
    const signed = await unlessUnsigned(query(CHECKPOINTS_QUERY));
    const checkpoint = signed.data?.checkpoints.find(({ shard }) => shard === event.shard);
    const proof = found((await query(PROOF_QUERY, { id, size: checkpoint?.size })).event, 'event', id).inclusionProof;
    const { stream, source, fault, conflictsWith, oversized } = event;
    const body = (
      <>
        {fault && (
          <Notice tone="bad" title="This record was rejected, and does not count.">
            <p>{[fault.path, fault.message].filter(Boolean).join(': ')}</p>
          </Notice>
        )}
        {conflictsWith && (
          <Notice tone="warn" title="This record conflicts with an earlier one.">
            <p>
              Unless it has been superseded, <Named page="event" id={conflictsWith.id} /> stands.
            </p>
          </Notice>
        )}
        <Facts
          rows={[
            ['Type', <code>{event.type}</code>],
            ['Stream', [<StreamName stream={stream} />, `, position ${whole(event.streamPosition)}`]],
            ['Identity', event.identity === null ? <None>withheld</None> : <code>{event.identity}</code>],
            ['Occurred', <Time at={event.occurredAt} />],
            ['Received', [<Time at={event.receivedAt} />, ` from ${event.submitter}`]],
            ['Source', sourceOf(source) || undefined],
            ["File's SHA-256", source.fileSha256 !== null && <code>{source.fileSha256}</code>],
          ]}
        />
        <Section title={event.payloadEncoding === 'BASE64' ? 'Payload, in base64' : 'Payload'}>
          {oversized && <p>Only the start of its {countOf(oversized.length, 'byte')} was kept.</p>}
          {event.withheld ? (
            <p class="none">{event.erased ? 'It is erased.' : `Withheld: ${whyWithheld(stream)}.`}</p>
          ) : (
            <Payload
              id={id}
              payload={event.payload ?? ''}
              isRaw={request.params.raw !== undefined}
              canFormat={fault === null}
            />
          )}
        </Section>
        <Section title="Proof">
          <p>
            It is leaf {whole(event.position)} of the {whole(proof.treeSize)} in shard {event.shard}. This page only
            shows the proof. To check it without trusting this server, verify an export.
          </p>
          <Facts
            rows={[
              ['Leaf', <code>{proof.leaf}</code>],
              ['Leaf hash', <code>{event.leafHash}</code>],
            ]}
          />
          <Section title="Path to the root">
            {proof.hashes.length === 0 ? <p>It is the only leaf.</p> : <pre>{proof.hashes.join('\n')}</pre>}
          </Section>
          <Section title="Signed checkpoint">
            {checkpoint ? <pre>{checkpoint.note}</pre> : <p class="none">{signed.why}</p>}
          </Section>
        </Section>
      </>
    );
    return { title: `Event ${event.id}`, trail: [<a href="/ledger">Ledger</a>], body };
  },
};
