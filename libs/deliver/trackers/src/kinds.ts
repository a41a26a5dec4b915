import { z } from 'zod';
import { fields } from './lenient-schemas.js';
import { giteaTracker } from './gitea/gitea.js';
import { GITHUB_URL, githubTracker } from './github/github.js';
import { jiraTracker } from './jira/jira.js';
import { jiraOptions } from './jira/options.js';
import type { Tracker, TrackerAccess } from './tracker.js';
import { webhookTracker } from './webhook/webhook.js';

export interface TrackerKind {
  /** Reads the tracker's `options` into the function that makes its adapter. */
  options: z.ZodType<(access: TrackerAccess) => Tracker>;
  /** What a route's `project` must be. */
  project: z.ZodType<string>;
  defaultUrl?: string;
  /** Set if its adapter has `announce`. */
  announces?: true;
}

const adapter = <Options extends z.ZodObject>(
  options: Options,
  connect: (settings: TrackerAccess & z.output<Options>) => Tracker,
): TrackerKind['options'] =>
  fields(options).transform((given) => (access: TrackerAccess) => connect({ ...given, ...access }));

const noOptions = z.object({});
const repository = z.string().regex(/^[\w.-]+\/[\w.-]+$/, 'must be OWNER/REPOSITORY');

/** To add a tracker, implement `Tracker` and list it here. */
export const TRACKER_KINDS = {
  github: { options: adapter(noOptions, githubTracker), project: repository, defaultUrl: GITHUB_URL },
  gitea: { options: adapter(noOptions, giteaTracker), project: repository },
  jira: {
    options: adapter(jiraOptions, jiraTracker),
    project: z
      .string()
      .toUpperCase()
      .regex(/^[A-Z][A-Z0-9_]*$/, 'must be a project key, such as QA'),
  },
  webhook: { options: adapter(noOptions, webhookTracker), project: z.string(), announces: true },
} satisfies Record<string, TrackerKind>;
