import type { FastifyInstance } from 'fastify';
import { notForParty, rateLimit, requireScope, type Authenticator } from '#lib/platform/access';
import type { Config } from '#lib/platform/config';
import { ProbativeError } from '#lib/domain/events';
import { HTTP_STATUS } from '../problem.js';
import { adoptBasic, BASIC_CHALLENGE } from './basic.js';
import { adoptCookie } from './browser-session.js';
import { isWebhook } from './decorators.js';
import { refuseOtherSites } from './other-sites.js';

const NO_ROUTE =
  'There is no such route. /openapi.json lists them. Where services run apart, `ingest` takes evidence and decisions, and `api` answers queries.';

const NO_SCOPE =
  'The credential has no scope. A token names them as "probative:read". If it comes with roles or permissions, they must hold what its "scope" asks for. See docs/security.md#oidc.';

/** Denies by default, and before the body is read. Only a signed webhook buffers a stranger's body, up to its limit. */
export function guardRoutes(fastify: FastifyInstance, config: Config, authenticator: Authenticator): void {
  const countRequest = rateLimit(config.requestsPerSecond);
  fastify.decorateRequest('principal', undefined);

  // By status, because /graphql reports its errors in its own way.
  fastify.addHook('onSend', (request, reply, _payload, done) => {
    // Twilio sends its password only after this challenge. On any other route it would make a browser prompt.
    const challenge = isWebhook(request.routeOptions.config.needs) ? BASIC_CHALLENGE : 'Bearer';
    if (reply.statusCode === HTTP_STATUS.UNAUTHENTICATED) reply.header('www-authenticate', challenge);
    if (reply.statusCode === HTTP_STATUS.RATE_LIMITED) reply.header('retry-after', '1');
    done();
  });

  fastify.addHook('onRequest', async (request, reply) => {
    const {
      url,
      config: { needs, browser },
    } = request.routeOptions;
    reply.header('x-content-type-options', 'nosniff');
    refuseOtherSites(request, config);
    if (needs === 'nothing') return;
    reply.header('cache-control', 'no-store');
    if (url === undefined) throw new ProbativeError('NOT_FOUND', NO_ROUTE);
    if (isWebhook(needs)) {
      const sender = needs === 'twilio' ? needs : (request.params as { platform: string }).platform;
      if (config.secretsOf(sender).length > 0) {
        request.principal = { name: sender, scopes: [] };
        return;
      }
      adoptBasic(request);
    }

    if (browser) adoptCookie(request);
    request.principal = await authenticator.identify(request.raw);
    await countRequest(request.principal);
    // GraphQL's scopes are checked field by field.
    if (url === '/graphql') {
      if (request.principal.scopes.length > 0) return;
      throw new ProbativeError('FORBIDDEN', NO_SCOPE);
    }
    if (needs === undefined)
      throw new ProbativeError('FORBIDDEN', 'This route has no access rule, so nobody may use it.');
    const scope = isWebhook(needs) ? 'ingest' : needs;
    requireScope(request.principal, scope);
    // What is sent is held to the key's actors, and so are the console's queries and an export's download.
    const { actors } = request.principal;
    if (actors && scope !== 'ingest' && !browser) throw notForParty(actors);
  });
}
