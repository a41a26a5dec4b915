import { applyDecorators, createParamDecorator, SetMetadata, type ExecutionContext } from '@nestjs/common';
import { RouteConfig } from '@nestjs/platform-fastify';
import type { FastifyContextConfig, FastifyRequest } from 'fastify';
import type { Principal, Scope } from '#lib/platform/access';
import { ProbativeError } from '#lib/domain/events';

/**
 * A scope, or `nothing` for what holds no data. `twilio` and `platform` are the scope `ingest`, unless the sender has a
 * secret set: the route then checks the signature over its body, and that is the credential.
 */
export type Requirement = Scope | 'nothing' | 'twilio' | 'platform';

export const isWebhook = (needs: Requirement | undefined): needs is 'twilio' | 'platform' =>
  needs === 'twilio' || needs === 'platform';

export const NEEDS = 'probative:needs';

declare module 'fastify' {
  interface FastifyRequest {
    principal?: Principal;
  }
  interface FastifyContextConfig {
    needs?: Requirement;
    /** Set on the console's pages and forms, and on what they lead to. The credential may then come in its cookie. */
    browser?: 'page' | 'download';
  }
}

/** Every route and every mutation needs this. One without it is refused to everyone. */
export const Needs = (needs: Requirement, { browser }: Pick<FastifyContextConfig, 'browser'> = {}): MethodDecorator =>
  applyDecorators(RouteConfig({ needs, browser }), SetMetadata(NEEDS, needs));

export function principalOf(context: ExecutionContext): Principal {
  const { principal } =
    context.getType() === 'http'
      ? context.switchToHttp().getRequest<FastifyRequest>()
      : context.getArgByIndex<{ principal?: Principal }>(2);
  if (!principal) throw new ProbativeError('UNAUTHENTICATED', 'This needs a credential.');
  return principal;
}

/** The Principal, in a controller or a resolver. */
export const Caller = createParamDecorator((_: unknown, context) => principalOf(context));
