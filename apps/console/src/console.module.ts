import { Module, type OnModuleInit } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import type { FastifyInstance, FastifyRequest, RouteShorthandOptions } from 'fastify';
import { consoleForms, consolePages, type PageRequest } from '#lib/domain/pages';
import { setCookieCredential, type Requirement } from '#lib/platform/http';
import { Config } from '#lib/platform/config';
import { CALL_DOWNLOADS } from './call-downloads.js';
import { queryAs } from './query-as.js';
import { lagNotice } from './lag-notice.js';
import { nextAddress, sendErrorPage, sendPage } from './send-page.js';

const SEE_OTHER = 303;

const asPage = (needs: Requirement, refused?: string): RouteShorthandOptions => ({
  config: { needs, browser: 'page' },
  errorHandler: (error, request, reply) => void sendErrorPage(error, request, reply, refused),
});

const fieldsOf = ({ body }: FastifyRequest): URLSearchParams =>
  new URLSearchParams(Buffer.isBuffer(body) ? body.toString() : '');

function pageRequest(request: FastifyRequest, { pageRows }: Config): PageRequest {
  const { pathname, searchParams } = new URL(request.url, 'http://console');
  const given = [...searchParams].filter(([, value]) => value !== '');
  return {
    query: queryAs(request, pageRows),
    path: pathname,
    now: new Date().toISOString(),
    params: { ...Object.fromEntries(given), ...(request.params as object) },
  };
}

/** Needs the API in the same server. */
@Module({})
export class ConsoleModule implements OnModuleInit {
  constructor(
    private readonly host: HttpAdapterHost,
    private readonly config: Config,
  ) {}

  onModuleInit(): void {
    const { config } = this;
    const fastify = this.host.httpAdapter.getInstance<FastifyInstance>();
    for (const { path, section, show } of consolePages) {
      fastify.get(path, asPage('read'), async (request, reply) => {
        const asked = pageRequest(request, config);
        const [notice, content] = await Promise.all([config.mode === 'cluster' && lagNotice(asked.query), show(asked)]);
        return sendPage(reply, { ...content, section, notice });
      });
    }
    for (const [name, write] of Object.entries(CALL_DOWNLOADS)) {
      fastify.get(`/${name}`, asPage('read'), async (request, reply) => {
        const csv = await write(pageRequest(request, config));
        return reply
          .type('text/csv; charset=utf-8')
          .header('content-disposition', `attachment; filename="${name}"`)
          .send(csv);
      });
    }
    for (const { path, scope, refused, submit } of consoleForms) {
      fastify.post(path, asPage(scope, refused), async (request, reply) =>
        reply.redirect(await submit(queryAs(request, config.pageRows), fieldsOf(request)), SEE_OTHER),
      );
    }
    // The next page checks the credential, and asks again if it is wrong.
    fastify.post('/sign-in', asPage('nothing'), (request, reply) => {
      setCookieCredential(reply, fieldsOf(request).get('credential')?.trim() ?? '', config);
      return reply.redirect(nextAddress(request), SEE_OTHER);
    });
    fastify.post('/sign-out', asPage('nothing'), (request, reply) => {
      setCookieCredential(reply, null, config);
      return reply.redirect('/', SEE_OTHER);
    });
  }
}
