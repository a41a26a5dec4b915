import { randomUUID } from 'node:crypto';
import type { ApiClient } from '#lib/client';
import { ProbativeError, sessionStream } from '#lib/domain/events';
import { allNodes, gql } from '#lib/domain/graphql';
import { traceOf, twilioSignature, type Exchange, type HttpCase } from '#lib/domain/policy';
import type { Config } from '#lib/platform/config';

/** The actor of the sessions that a suite leaves in the store. */
const ACTOR = 'probative-conformance';
/** These say that the route was never reached. They must not pass for its refusal of a bad request. */
const NOT_REACHED = [401, 403, 404, 405, 429];

const FEED = gql(`query ($stream: String, $after: String) {
  page: events(stream: $stream, after: $after) { nodes { identity payload } pageInfo { hasNextPage endCursor } } }`);

/** Posts a case to the real route, as a session of its own, and reads what the ledger gained. */
export async function exchange(api: ApiClient, config: Config, policy: string, test: HttpCase): Promise<Exchange> {
  const key = randomUUID();
  const form = new URLSearchParams(test.http_request.body);
  const session = form.get('CallSid') ? `${form.get('CallSid') ?? ''}-${key}` : null;
  if (session) form.set('CallSid', session);

  const { counterparty_type: counterparty, escalation_path_available: hasPath } = test.preconditions;
  const query = new URLSearchParams({ policy_version: policy, actor_id: ACTOR });
  if (counterparty) query.set('counterparty_type', counterparty);
  if (hasPath !== undefined) query.set('escalation_path_available', String(hasPath));
  const path = `${test.http_request.path}?${query.toString()}`;

  const headers: Record<string, string> = { 'content-type': test.http_request.content_type, 'idempotency-key': key };
  if (config.twilioAuthToken !== undefined) {
    const url = (config.publicUrl ?? api.url).replace(/\/+$/, '') + path;
    headers['x-twilio-signature'] = twilioSignature(config.twilioAuthToken, url, form);
  }

  const { ledger } = await api.query(gql('{ ledger { cursor } }'));
  const response = await api.send(path, form, headers);
  const [status, body] = [response.status, await response.text()];
  if (NOT_REACHED.includes(status)) {
    throw new ProbativeError(
      'UNAVAILABLE',
      `/voice/process answered ${status}, so the suite cannot run. The server must run the ingest service. If it checks Twilio's signature, set TWILIO_AUTH_TOKEN here too.`,
    );
  }
  // With no session there is no stream to look in, and others may be writing: the key tells this request's event.
  const events = await allNodes(api.query, FEED, { stream: session && sessionStream(session), after: ledger.cursor });
  const written = events.flatMap(({ identity, payload }) => {
    if (payload === null)
      throw new ProbativeError('FORBIDDEN', 'Checking what was stored needs a key with the scope text.');
    return session !== null || identity === key ? [traceOf({ data: Buffer.from(payload) })] : [];
  });
  return { status, body, written };
}
