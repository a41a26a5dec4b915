// A receiver that verifies signatures with the reference library, and drops a message whose id it has seen.
// It makes an issue of each other `finding.created`, so a repeat under a new id shows as a second issue.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { Webhook } from 'standardwebhooks';
import { withFaults } from './faults.js';

const PATH = '/hooks/private-path?key=private-query';

const textOf = (blocks) =>
  blocks
    .flatMap((block) => block.rows?.map((row) => row.join(': ')) ?? [block.text, block.url ?? []].flat())
    .join('\n');

export async function start() {
  const secret = `whsec_${randomBytes(32).toString('base64')}`;
  const messages = [];
  const issues = [];
  let projects = 0;

  function apply({ type, data }) {
    if (type === 'call.violated') return true;
    // A route need not name a project.
    const project = data.project || `project-${projects}`;
    const { fingerprint: key, title, labels, parent } = data;
    if (type === 'finding.created') issues.push({ project, key, title, labels, parent, open: true });
    const issue = issues.findLast((each) => each.key === key && each.project === project);
    if (!issue) return false;
    issue.text = textOf(data.blocks);
    if (type !== 'finding.updated') issue.open = type !== 'finding.closed';
    return true;
  }

  function receive({ method, url, headers }, body) {
    if (method !== 'POST' || url !== PATH) return 404;
    let payload;
    try {
      payload = new Webhook(secret).verify(body, headers);
    } catch {
      return 401;
    }
    // Each project stands for a receiver of its own, with its own memory of ids.
    const message = { id: headers['webhook-id'], project: payload.data.project || `project-${projects}`, payload };
    const repeated = messages.some(({ id, project }) => id === message.id && project === message.project);
    if (!repeated && !apply(payload)) return 422;
    messages.push(message);
    return 204;
  }

  const server = createServer(async (request, response) => {
    const status = receive(request, await text(request));
    response.writeHead(status).end(status === 204 ? undefined : `Cannot POST ${request.url}`);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const proxy = await withFaults(`http://127.0.0.1:${server.address().port}${PATH}`, {
    isCreate: ({ body }) => JSON.parse(body).type === 'finding.created',
  });

  return {
    ...proxy,
    kind: 'webhook',
    secret,
    options: {},
    newProject: () => `project-${++projects}`,
    newParent: (project) => `${project}-parent`,
    issues: (name) => issues.filter(({ project }) => project === name).map(({ project, ...issue }) => issue),
    /** Repeats included. */
    messages: (name) => messages.filter(({ project }) => project === name),
    async stop() {
      await proxy.stop();
      await once(server.close(), 'close');
    },
  };
}
