import { text } from 'node:stream/consumers';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { consolePages, Notice, type Draft, type Page } from '#lib/domain/pages';
import { can } from '#lib/platform/access';
import type { Config } from '#lib/platform/config';
import { problemOf } from '#lib/platform/http';
import { nextAddress, queryParam } from './addresses.js';
import { formNote, MAX_NOTE_BYTES } from './notes.js';
import { sendPage } from './send-page.js';
import { showPage, visitOf } from './show-page.js';
import { sendSignIn } from './sign-in.js';
import { formOf } from './upload.js';

export const fieldsOf = ({ body }: FastifyRequest): URLSearchParams =>
  new URLSearchParams(Buffer.isBuffer(body) ? body.toString() : '');

/** The guard refuses before the body is read, so a small form is read here. */
async function draftOf(request: FastifyRequest, message: string): Promise<Draft | null> {
  const form = queryParam(request, 'form');
  if (request.method !== 'POST' || form === undefined) return null;
  const { 'content-type': type = '', 'content-length': length } = request.headers;
  if (!type.startsWith('application/x-www-form-urlencoded') || !(Number(length) <= MAX_NOTE_BYTES)) {
    const parts = [...((await formOf(request)) ?? [])];
    return { form, fields: parts.filter((part): part is [string, string] => typeof part[1] === 'string'), message };
  }
  const fields = request.body === undefined ? new URLSearchParams(await text(request.raw)) : fieldsOf(request);
  return { form, fields: [...fields], message };
}

function pageAt(address: string): { page: Page; pathParams: object } | undefined {
  const [path = ''] = address.split('?');
  const [, parent, last] = /^(.*)\/([^/]*)$/.exec(path) ?? [];
  for (const page of consolePages) {
    const [start, param] = page.path.split('/:');
    if (param === undefined ? page.path === path : start === parent)
      return { page, pathParams: param ? { [param]: last } : {} };
  }
  return undefined;
}

async function askToSignIn(
  request: FastifyRequest,
  reply: FastifyReply,
  config: Config,
  detail: string,
): Promise<void> {
  const isPage = request.method === 'GET' && request.routeOptions.config.needs !== 'nothing';
  const next = isPage ? request.url : nextAddress(request);
  const draft = await draftOf(request, 'This was not sent, since you were signed out. Send it again.');
  const isKept = draft ? formNote.leave(reply, config, { address: next, draft }) && draft.fields.length > 0 : undefined;
  const tried = request.headers.authorization !== undefined || request.routeOptions.config.needs === 'nothing';
  return sendSignIn(reply, config, { next, refusal: tried ? detail : null, isKept });
}

/** A refused form is shown again on its own page, with the cause and what was typed. False if that page cannot be shown. */
async function showRefusal(
  request: FastifyRequest,
  reply: FastifyReply,
  config: Config,
  message: string,
): Promise<boolean> {
  const visit = visitOf(request, config, nextAddress(request));
  const [draft, at] = [await draftOf(request, message), visit && pageAt(visit.address)];
  if (!visit || !draft || !at || !request.principal || !can(request.principal, 'read')) return false;
  return showPage(reply, config, { ...at, visit, draft }).then(
    () => true,
    () => false,
  );
}

export async function sendErrorPage(
  error: unknown,
  request: FastifyRequest,
  reply: FastifyReply,
  config: Config,
): Promise<void> {
  const { code, status, title, detail } = problemOf(error, { bodyBytes: request.routeOptions.bodyLimit });
  if (code === 'INTERNAL') request.log.error({ err: error }, 'Request failed');
  reply.code(status);
  if (code === 'UNAUTHENTICATED') return askToSignIn(request, reply, config, detail);
  // After a failure of the server, what was sent may have been recorded all the same.
  const lead = status < 500 ? 'Not accepted' : 'It may not have been recorded';
  if (await showRefusal(request, reply, config, `${lead}: ${detail}`)) return;
  const body = (
    <>
      <Notice tone="bad" title={detail} />
      <p>
        {request.method === 'POST' ? (
          'Go back to change the form. What you typed is still there.'
        ) : (
          <a href="/">Go to the overview</a>
        )}
      </p>
      <p class="faint">Request {request.id}</p>
    </>
  );
  return sendPage(reply, { title, body, visit: visitOf(request, config) });
}
