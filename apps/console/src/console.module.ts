import { Module, type OnModuleInit } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import type { FastifyInstance, FastifyRequest, RouteShorthandOptions } from 'fastify';
import { consoleForms, consolePages, uploadAction, type Visit } from '#lib/domain/pages';
import { setCookieCredential, type Requirement } from '#lib/platform/http';
import { Config } from '#lib/platform/config';
import { nextAddress } from './addresses.js';
import { CALL_DOWNLOADS } from './call-downloads.js';
import { fieldsOf, sendErrorPage } from './error-page.js';
import { formNote } from './notes.js';
import { OidcSignIn } from './oidc-sign-in.js';
import { queryAs } from './query-as.js';
import { sendPage } from './send-page.js';
import { pageRequest, SEE_OTHER, showPage, visitOf } from './show-page.js';
import { SIGN_IN } from './sign-in.js';
import { upload } from './upload.js';

/** Needs the API in the same server. */
@Module({})
export class ConsoleModule implements OnModuleInit {
  constructor(
    private readonly host: HttpAdapterHost,
    private readonly config: Config,
  ) {}

  onModuleInit(): void {
    const fastify = this.host.httpAdapter.getInstance<FastifyInstance>();
    this.addPages(fastify);
    this.addForms(fastify);
    this.addSignIn(fastify);
  }

  private asPage(needs: Requirement): RouteShorthandOptions {
    return {
      config: { needs, browser: 'page' },
      errorHandler: (error, request, reply) => {
        // A sender that goes while its form is read must not end the process.
        sendErrorPage(error, request, reply, this.config).catch((failure: unknown) => reply.send(failure));
      },
    };
  }

  private visit(request: FastifyRequest): Visit {
    const visit = visitOf(request, this.config);
    if (!visit) throw new Error('A page was reached with no credential.');
    return visit;
  }

  private addPages(fastify: FastifyInstance): void {
    const { config } = this;
    for (const page of consolePages) {
      fastify.get(page.path, this.asPage('read'), async (request, reply) => {
        const left = formNote.read(request);
        const note = left?.address === request.url ? left : undefined;
        if (note) formNote.remove(reply, config);
        return showPage(reply, config, {
          page,
          visit: this.visit(request),
          pathParams: request.params as object,
          ...note,
        });
      });
    }
    for (const [name, write] of Object.entries(CALL_DOWNLOADS)) {
      fastify.get(`/${name}`, this.asPage('read'), async (request, reply) => {
        const csv = await write(pageRequest(request, config, this.visit(request)));
        return reply
          .type('text/csv; charset=utf-8')
          .header('content-disposition', `attachment; filename="${name}"`)
          .send(csv);
      });
    }
  }

  private addForms(fastify: FastifyInstance): void {
    const { config } = this;
    for (const { path, scope, submit } of consoleForms) {
      fastify.post(path, this.asPage(scope), async (request, reply) => {
        const { to = nextAddress(request), done } = await submit(queryAs(request, config.pageRows), fieldsOf(request));
        if (done !== undefined) formNote.leave(reply, config, { address: to, done });
        return reply.redirect(to, SEE_OTHER);
      });
    }
    // Sending it again stores nothing, so the receipt can be the answer itself.
    fastify.post(uploadAction.path, this.asPage(uploadAction.scope), async (request, reply) =>
      sendPage(reply, {
        ...(await upload(request)),
        section: 'Import',
        visit: visitOf(request, config, uploadAction.path),
      }),
    );
  }

  /** The next page checks the credential, and asks again if it is wrong. */
  private addSignIn(fastify: FastifyInstance): void {
    const { config } = this;
    fastify.post(SIGN_IN.withKey, this.asPage('nothing'), (request, reply) => {
      setCookieCredential(reply, fieldsOf(request).get('credential')?.trim() ?? '', config);
      return reply.redirect(nextAddress(request), SEE_OTHER);
    });
    fastify.post('/sign-out', this.asPage('nothing'), (_request, reply) => {
      setCookieCredential(reply, null, config);
      formNote.remove(reply, config);
      return reply.redirect('/', SEE_OTHER);
    });
    if (config.oidcIssuer === undefined || config.oidcClientId === undefined) return;
    const oidc = new OidcSignIn(config, config.oidcIssuer, config.oidcClientId);
    for (const [path, step] of [
      [SIGN_IN.withIssuer, 'begin'],
      [SIGN_IN.callback, 'finish'],
    ] as const)
      fastify.get(path, this.asPage('nothing'), async (request, reply) =>
        reply.header('cache-control', 'no-store').redirect(await oidc[step](request, reply), SEE_OTHER),
      );
  }
}
