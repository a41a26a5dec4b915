import { readFileSync } from 'node:fs';
import { attempt } from 'es-toolkit';
import type { z } from 'zod';
import {
  codeOf,
  describeIssues,
  formatPath,
  messageOf,
  printable,
  ProbativeError,
  type JsonPath,
} from '#lib/domain/events';
import { canMatchViolations, RULES, VIOLATION_RULES, type Route } from '#lib/domain/findings';
import { canonicalWord } from './lenient-schemas.js';
import { TRACKER_KINDS, type TrackerKind } from './kinds.js';
import { routesDocument } from './routes-document.js';
import { routesSchema } from './routes-schema.js';
import type { Tracker } from './tracker.js';

const UNREADABLE: Record<string, string> = {
  ENOENT: 'there is no such file',
  ERR_ENCODING_INVALID_ENCODED_DATA: 'it is not UTF-8. Save it as UTF-8',
};

const VIOLATIONS = VIOLATION_RULES.map((rule) => `${rule} (${RULES[rule].severity})`).join(' or ');

export interface TrackerEntry {
  name: string;
  timeoutMs: number;
  /** After a create with no clear reply, how long the issue may take to appear in listings. */
  settleMs: number;
  /** Reads the secret only now, so that a process which does not sync needs none. */
  connect: (signal: AbortSignal) => Tracker;
}

export interface Routing {
  trackers: Map<string, TrackerEntry>;
  routes: Route[];
}

/**
 * The file is YAML or JSON. Without one there are no routes, and nothing is sent.
 * Its errors name the place and never quote a value, which may be a secret in the wrong field.
 */
export function readRouting(path: string | undefined, environment: Record<string, string | undefined>): Routing {
  if (path === undefined) return { trackers: new Map(), routes: [] };

  function fault(place: JsonPath, message: string): ProbativeError {
    const where = place.length > 0 ? ` at ${formatPath(place)}` : '';
    return new ProbativeError('MISCONFIGURED', printable(`Invalid routes file ${path}${where}: ${message}.`));
  }

  function checked<Value>(schema: z.ZodType<Value>, value: unknown, place: JsonPath): Value {
    const parsed = schema.safeParse(value);
    if (parsed.success) return parsed.data;
    const issue = describeIssues(parsed.error);
    throw fault([...place, ...issue.path], issue.message);
  }

  const [error, document] = attempt(() => routesDocument(readFileSync(path)));
  if (error) throw fault([], UNREADABLE[codeOf(error) ?? ''] ?? messageOf(error));
  const file = checked(routesSchema, document, []);

  const trackers = new Map<string, TrackerEntry>();
  for (const [name, tracker] of Object.entries(file.trackers)) {
    const { secretEnv, timeoutMs, settleMs, writeIntervalMs } = tracker;
    const kind: TrackerKind = TRACKER_KINDS[tracker.kind];
    const url = tracker.url ?? kind.defaultUrl;
    if (url === undefined) throw fault(['trackers', name, 'url'], 'missing');
    const adapterOf = checked(kind.options, tracker.options, ['trackers', name, 'options']);
    const connect = (signal: AbortSignal): Tracker => {
      const secret = environment[secretEnv]?.trim() ?? '';
      if (/^[!-~]+$/.test(secret)) return adapterOf({ url, secret, timeoutMs, writeIntervalMs, signal });
      const cause = secret ? 'must hold one token, and nothing else' : 'is not set';
      throw fault(['trackers', name, 'secretEnv'], `the variable ${secretEnv} ${cause}`);
    };
    trackers.set(name, { name, timeoutMs, settleMs, connect });
  }

  const routes = file.routes.map((route, index): Route => {
    const { name, match, tracker: typed, start = null, maxNewPerDay, announceCalls, ...to } = route;
    const known = [...trackers.keys()];
    const tracker = canonicalWord(typed, known);
    const kind = trackers.has(tracker) ? file.trackers[tracker]?.kind : undefined;
    if (!kind) throw fault(['routes', index, 'tracker'], `must be one of: ${known.join(', ')}`);
    const abilities: TrackerKind = TRACKER_KINDS[kind];
    if (announceCalls && !abilities.announces) {
      const cause = `only a webhook is told of each call, and this route's tracker is of the kind ${kind}`;
      throw fault(['routes', index, 'announceCalls'], `${cause}. Add a route to a webhook for them`);
    }
    if (announceCalls && !canMatchViolations(match)) {
      const cause = `no call can match, so announceCalls would send nothing. A violation has no release, and is ${VIOLATIONS}`;
      throw fault(['routes', index, 'match'], cause);
    }
    const project = checked(abilities.project, to.project, ['routes', index, 'project']);
    if (file.routes.findIndex((other) => other.name === name) < index) {
      throw fault(['routes', index, 'name'], 'an earlier route has this name');
    }
    return { name, match, tracker, to: { ...to, project }, start, maxNewPerDay, announceCalls };
  });
  return { trackers, routes };
}
