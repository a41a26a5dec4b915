import { canonicalJson, sha256Hex } from '#lib/domain/events';
import { paced } from '../paced.js';
import { failureOf, send, type Reply } from '../http.js';
import type { IssueContent, Tracker, TrackerAccess } from '../tracker.js';
import { signedHeaders } from './signature.js';

type Change = 'created' | 'updated' | 'closed' | 'reopened';

const REMEDIES: Record<number, string> = {
  401: 'Check that it has the same secret, and that both clocks are right.',
  403: 'Check that it has the same secret, and that both clocks are right.',
  404: "Check the tracker's url.",
  410: 'It wants no more messages. Remove its routes.',
};

/** The receiver's words are never quoted: they may echo the address, whose path is often a credential. */
function throwIfFailed(reply: Reply, host: string): void {
  const { status } = reply;
  if (status < 300) return;
  const remedy =
    status < 400 ? "Redirects are not followed. Set the tracker's url to the new address." : REMEDIES[status];
  throw failureOf(reply, `The webhook at ${host} answered ${status}.`, remedy ?? 'Check its log.');
}

/** Each change is one signed message. The receiver cannot be asked what it has, so it drops repeats by their id. */
export function webhookTracker(access: TrackerAccess): Tracker {
  const throttled = paced(access.writeIntervalMs ?? 0);

  function post(type: string, identity: string, data: object): Promise<void> {
    const id = `msg_${sha256Hex(identity).slice(0, 32)}`;
    return throttled(async () => {
      const now = new Date();
      const body = JSON.stringify({ type, timestamp: now.toISOString(), data });
      const headers = { 'content-type': 'application/json', ...signedHeaders(access.secret, id, now, body) };
      throwIfFailed(await send(access.url, { method: 'POST', headers, body }, access), new URL(access.url).host);
    });
  }

  function deliver(change: Change, content: IssueContent, details: object): Promise<void> {
    const { fingerprint, revision, title, blocks, data: finding } = content;
    const data = { fingerprint, revision, ...details, title, blocks, finding };
    // A create keeps its id even if the finding changed between two attempts. Any other change is safe to apply twice,
    // so newer text gets a new id and is not dropped.
    const identity = change === 'created' ? `${fingerprint} ${revision}` : canonicalJson(data);
    return post(`finding.${change}`, `${change}\n${identity}`, data);
  }

  return {
    find: () => Promise.resolve(null),
    async create({ project, labels, milestone = null, parent = null }, content) {
      await deliver('created', content, { project, labels, milestone, parent });
      return { project, key: content.fingerprint, url: null, open: true };
    },
    place: () => Promise.resolve(),
    update: ({ project }, content) => deliver('updated', content, { project }),
    close: ({ project }, content, outcome) => deliver('closed', content, { project, outcome }),
    reopen: ({ project }, content) => deliver('reopened', content, { project }),
    announce: ({ project, labels }, notice) =>
      post('call.violated', `call\n${project}\n${notice.sessionId}`, { project, labels, ...notice }),
  };
}
