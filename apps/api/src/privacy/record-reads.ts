import type { MercuriusContext } from 'mercurius';
import { can, type Principal } from '#lib/platform/access';
import { CONSOLE_ADDRESS } from '#lib/platform/http';
import { whyCutOff } from '../graphql/limits/meter.js';
import type { Loaders } from '../graphql/loaders.js';

/** Resolvers note whose speech they give in `Loaders.reading`. An answer is sent only once that is recorded. */
export async function recordRead(_result: unknown, context: MercuriusContext): Promise<void> {
  const { principal, loaders, reply } = context as MercuriusContext & { principal: Principal; loaders: Loaders };
  if (!can(principal, 'text') || whyCutOff(context)) return;
  const route = reply.request.socket.remoteAddress === CONSOLE_ADDRESS ? 'console' : '/graphql';
  await loaders.reading.record(principal.name, route);
}
