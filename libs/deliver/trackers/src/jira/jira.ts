import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import {
  closingTime,
  nullIfRefused,
  type IssueContent,
  type RemoteIssue,
  type Tracker,
  type TrackerAccess,
} from '../tracker.js';
import { JiraClient } from './client.js';
import { describe, summaryOf } from './description.js';
import { findMarked } from './find.js';
import { issueTypeId } from './issue-type.js';
import { getIssue, getUnlessDeleted, isOpen, issueKey, issuePath, projectOf, type JiraIssue } from './issues.js';
import type { JiraOptions } from './options.js';
import { countReopenings } from './statuses.js';
import { prepareMove } from './transitions.js';

/** Jira Cloud, through version 3 of its REST API. */
export function jiraTracker(settings: TrackerAccess & JiraOptions): Required<Omit<Tracker, 'announce'>> {
  const { issueType, siteUrl = settings.url } = settings;
  const client = new JiraClient(settings);

  function remote(key: string, open: boolean): RemoteIssue {
    const site = new URL(siteUrl);
    // The gateway that scoped tokens use serves no pages.
    const url = site.pathname.startsWith('/ex/jira/') ? null : `${site.origin}/browse/${key}`;
    return { project: projectOf(key), key, url, open };
  }

  function remoteOf(issue: JiraIssue): RemoteIssue {
    const open = isOpen(issue);
    return { ...remote(issue.key, open), closedAt: closingTime(open, issue.fields.statuscategorychangedate) };
  }

  async function edit(key: string, fields: object): Promise<void> {
    const request = { purpose: `edit ${key}`, method: 'PUT', path: issuePath(key), body: { fields } } as const;
    await client.write(request, z.undefined());
  }

  async function rewrite({ key, fields }: JiraIssue, content: IssueContent): Promise<void> {
    const description = describe(content, fields.description);
    if (!isDeepStrictEqual(description, fields.description)) await edit(key, { description });
  }

  return {
    async find(to, fingerprint, since) {
      const issue = await findMarked(client, to.project, fingerprint, since);
      return issue && remoteOf(issue);
    },

    async create({ project, labels, milestone, parent }, content) {
      // Jira refuses a field that is not on the project's screen, so none is sent empty.
      const fields = {
        project: { key: project },
        issuetype: { id: await issueTypeId(client, project, issueType) },
        summary: summaryOf(content),
        description: describe(content),
        ...(labels.length > 0 && { labels: labels.map((label) => label.trim().replace(/\s+/g, '-')) }),
        ...(milestone && { fixVersions: [{ name: milestone }] }),
        ...(parent && { parent: { key: parent } }),
      };
      const { key } = await client.write(
        { purpose: `create an issue in ${project}`, method: 'POST', path: 'issue', body: { fields } },
        z.object({ key: issueKey }),
      );
      return remote(key, true);
    },

    async place(ref, { parent }) {
      if (!parent) return;
      const issue = await getIssue(client, ref.key);
      if (!issue.fields.parent) await edit(issue.key, { parent: { key: parent } });
    },

    async read({ key }) {
      const issue = await getUnlessDeleted(client, key);
      return issue && remoteOf(issue);
    },

    reopenings: ({ key }) => countReopenings(client, key),

    async update({ key }, content) {
      await rewrite(await getIssue(client, key), content);
    },

    // A workflow may forbid edits to a closed issue, so the text changes before a close and after a reopening.
    async close({ key }, content, outcome) {
      const issue = await getIssue(client, key);
      if (!isOpen(issue)) return;
      const move = await prepareMove(client, issue, outcome === 'FIXED' ? 'fixed' : 'notPlanned', settings);
      // Text that is full or locked must not keep the issue open.
      await rewrite(issue, content).catch(nullIfRefused);
      await move();
    },

    async reopen({ key }, content) {
      const issue = await getIssue(client, key);
      const move = isOpen(issue) ? undefined : await prepareMove(client, issue, 'reopen', settings);
      await move?.();
      await rewrite(await getIssue(client, key), content);
    },
  };
}
