import { FastifyAdapter } from '@nestjs/platform-fastify';
import { LogController, type FastifyInstance, type FastifyReply, type FastifyRequest } from 'fastify';
import { sendErrorPage } from '#app/console';
import { ProbativeError } from '#lib/domain/events';
import { guardRoutes, jsonBody } from '#lib/platform/http';
import { limitBulkBodies } from './bulk-bodies.js';
import { observeRequest, requestIdOf } from './observe-requests.js';
import { sendProblem } from './problem.filter.js';
import type { Runtime } from './runtime.js';
import { timeoutsOf } from './timeouts.js';

export function createAdapter({ config, logger, authenticator, metrics }: Runtime): FastifyAdapter {
  const adapter = new FastifyAdapter({
    loggerInstance: logger,
    logController: new LogController({ disableRequestLogging: true, requestIdLogLabel: 'requestId' }),
    genReqId: requestIdOf,
    bodyLimit: config.recordBytes,
    ...timeoutsOf(config),
    frameworkErrors: (error: Error, request: FastifyRequest, reply: FastifyReply) =>
      observeRequest(metrics, request, reply, () => sendProblem(error, request, reply)),
  });
  const fastify = adapter.getInstance<FastifyInstance>();

  fastify.addHook('onRequest', (request, reply, done) => observeRequest(metrics, request, reply, done));
  fastify.addHook('onRequest', async (request, reply) => {
    const isBrowsing = request.method === 'GET' && request.headers.accept?.includes('text/html');
    if (request.is404 && isBrowsing && fastify.hasRoute({ method: 'GET', url: '/' }))
      await sendErrorPage(new ProbativeError('NOT_FOUND', 'There is no page at this address.'), request, reply, config);
  });
  guardRoutes(fastify, config, authenticator);
  fastify.addHook('onRoute', (route) => {
    const { needs, browser } = route.config ?? {};
    logger.debug({ method: route.method, route: route.url, needs }, browser === 'page' ? 'Page' : 'Route');
    // Nest's filter sees only what a controller throws, and not what a hook does.
    if (route.url !== '/graphql') route.errorHandler ??= sendProblem;
  });
  limitBulkBodies(fastify, config);

  // Evidence is stored as it was written and is recognised by its shape, so routes get bytes whatever the content type.
  fastify.removeAllContentTypeParsers();
  fastify.addContentTypeParser('*', { parseAs: 'buffer' }, (request, body: Buffer, done) => {
    try {
      done(null, request.routeOptions.url === '/graphql' ? jsonBody(body, config.jsonDepth) : body);
    } catch (error) {
      done(error as Error);
    }
  });
  return adapter;
}
