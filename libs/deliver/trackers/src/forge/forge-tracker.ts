import { z } from 'zod';
import { printable } from '#lib/domain/events';
import {
  CLOCK_SKEW_MS,
  nullIfRefused,
  type Destination,
  type IssueContent,
  type IssueRef,
  type Tracker,
} from '../tracker.js';
import type { ForgeApi } from './api.js';
import { hasMark, MAX_BODY, withSection } from './body.js';
import { escapeTitle } from './escape.js';
import { forgeIssue, issuePath, nameOf, parentOf, remoteOf, repositoryPath, type ForgeIssue } from './issue.js';

/** Gitea's limit. GitHub's is one more. */
const MAX_TITLE = 255;

/** Where GitHub and Gitea differ. */
export interface Dialect {
  /** Asks for the largest page. */
  pageSize: Record<string, string>;
  /** The field by which a new issue names its milestone. */
  milestoneField: 'number' | 'id';
  labels(to: Destination): Promise<(string | number)[]>;
  stateReason(change: 'FIXED' | 'NOT_PLANNED' | 'REOPENED'): object;
  /** Throws unless the token can see the project's issues. */
  checkAccess(project: string): Promise<void>;
  reopenings: Required<Omit<Tracker, 'announce'>>['reopenings'];
  /** Links the issue to its parent, unless it is linked already. */
  attach(issue: ForgeIssue, parent: IssueRef): Promise<void>;
}

export function forgeTracker(api: ForgeApi, dialect: Dialect): Required<Omit<Tracker, 'announce'>> {
  const current = (issue: IssueRef): Promise<ForgeIssue> =>
    api.get(`read ${nameOf(issue)}`, issuePath(issue), forgeIssue);

  async function milestoneOf({ project, milestone: title }: Destination): Promise<number | undefined> {
    if (!title) return undefined;
    const milestones = await api.list(
      `list the milestones of ${project}`,
      `${repositoryPath(project)}/milestones`,
      { state: 'all', ...dialect.pageSize },
      z.object({ title: z.string(), id: z.number(), number: z.number().optional() }),
    );
    const found = milestones.find((milestone) => milestone.title === title)?.[dialect.milestoneField];
    if (found !== undefined) return found;
    throw api.refusal(`has no milestone "${printable(title)}" in ${project}. Create it, or change the route.`);
  }

  /** Null if the token may not ask: a GitHub App's, or Gitea's without the scope read:user. */
  const ownAccount = (): Promise<{ id: number } | null> =>
    api.get("name the token's account", '/user', z.object({ id: z.number() })).catch(nullIfRefused);

  /** One request, so that the text and the state change together. */
  async function edit(ref: IssueRef, content: IssueContent, verb: string, state?: object): Promise<void> {
    const issue = await current(ref);
    const body = withSection(issue.body, content);
    if (body === issue.body && !state) return;
    // If people's text leaves no room for ours, still change the state.
    const changes = state && body.length > MAX_BODY ? state : { body, ...state };
    await api.write(`${verb} ${nameOf(issue)}`, 'PATCH', issuePath(issue), changes, forgeIssue);
  }

  return {
    // It does not filter by label, since a forge drops labels silently and people remove them.
    async find({ project }, fingerprint, since) {
      const from = Date.parse(since) - CLOCK_SKEW_MS;
      const query = {
        state: 'all',
        since: new Date(from).toISOString().replace(/\.\d+/, ''),
        ...dialect.pageSize,
      };
      const listed = await api.list(
        `list the issues of ${project}`,
        `${repositoryPath(project)}/issues`,
        query,
        forgeIssue,
      );
      const marked = listed
        .filter((issue) => !issue.isPullRequest && issue.createdAt >= from && hasMark(issue.body, fingerprint))
        .sort((a, b) => Number(a.key) - Number(b.key));
      const own = marked.length > 0 ? await ownAccount() : null;
      // A later issue with the same mark is a copy.
      const oldest = marked.find(({ authorId }) => own === null || authorId === own.id);
      return oldest ? remoteOf(oldest) : null;
    },

    async create(to, content) {
      const path = `${repositoryPath(to.project)}/issues`;
      const fields = {
        title: escapeTitle(content.title, MAX_TITLE) || content.fingerprint,
        body: withSection('', content),
        labels: await dialect.labels(to),
        milestone: await milestoneOf(to),
      };
      return remoteOf(await api.write(`create an issue in ${to.project}`, 'POST', path, fields, forgeIssue));
    },

    async place(issue, to) {
      const parent = parentOf(to);
      if (parent) await dialect.attach(await current(issue), parent);
    },

    async read(ref) {
      const issue = await api.getIfThere(`read ${nameOf(ref)}`, issuePath(ref), forgeIssue);
      if (issue) return remoteOf(issue);
      await dialect.checkAccess(ref.project);
      return null;
    },

    reopenings: dialect.reopenings,
    update: (issue, content) => edit(issue, content, 'update'),
    close: (issue, content, outcome) =>
      edit(issue, content, 'close', { state: 'closed', ...dialect.stateReason(outcome) }),
    reopen: (issue, content) => edit(issue, content, 'reopen', { state: 'open', ...dialect.stateReason('REOPENED') }),
  };
}
