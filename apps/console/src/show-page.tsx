import type { FastifyReply, FastifyRequest } from 'fastify';
import { Reply, type Draft, type Page, type PageRequest, type Visit } from '#lib/domain/pages';
import type { Config } from '#lib/platform/config';
import { originOf } from './addresses.js';
import { lagNotice } from './lag-notice.js';
import { queryAs } from './query-as.js';
import { sendPage } from './send-page.js';

export const SEE_OTHER = 303;
export const EVIDENCE_ROUTE = '/v1/evidence';

/** Null until the guard has said who asks. */
export function visitOf(request: FastifyRequest, config: Config, address = request.url): Visit | null {
  const { principal, server, headers } = request;
  if (!principal) return null;
  const takesEvidence = server.hasRoute({ method: 'POST', url: EVIDENCE_ROUTE });
  const importUrl = takesEvidence ? originOf(request, config) : null;
  return { viewer: principal, address, importUrl, needsKey: headers.authorization !== undefined };
}

export function pageRequest(
  request: FastifyRequest,
  config: Config,
  visit: Visit,
  pathParams: object = {},
): PageRequest {
  const { pathname, searchParams } = new URL(visit.address, 'http://console');
  const given = [...searchParams].filter(([, value]) => value !== '');
  return {
    query: queryAs(request, config.pageRows),
    path: pathname,
    now: new Date().toISOString(),
    visit,
    maxRows: config.pageRows,
    params: { ...Object.fromEntries(given), ...pathParams },
  };
}

export interface Showing {
  page: Page;
  visit: Visit;
  pathParams: object;
  done?: string;
  draft?: Draft;
}

export async function showPage(
  reply: FastifyReply,
  config: Config,
  { page, pathParams, done, draft, ...rest }: Showing,
): Promise<void> {
  const visit = { ...rest.visit, draft };
  const asked = pageRequest(reply.request, config, visit, pathParams);
  const isLagKnown = config.mode === 'cluster' && !visit.viewer.actors;
  const [lag, content] = await Promise.all([isLagKnown && lagNotice(asked.query), page.show(asked)]);
  if ('redirect' in content) return reply.redirect(content.redirect, SEE_OTHER);
  const notice = [done !== undefined && <Reply id="done" tone="good" title={done} />, lag];
  return sendPage(reply, { ...content, section: page.section, visit, notice });
}
