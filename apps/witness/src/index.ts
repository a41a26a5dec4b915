import { fastify } from 'fastify';
import type { Logger } from 'pino';
import type { Cosigner } from '#lib/deliver/witness';
import { ADD_CHECKPOINT, MAX_WITNESS_BYTES, SIZE_TYPE } from '#lib/domain/proofs';
import { listenFault } from '#lib/platform/config';

const REQUEST_TIMEOUT_MS = 10_000;
const TEXT = 'text/plain; charset=utf-8';

export interface RunningWitness {
  url: string;
  close: () => Promise<void>;
}

/** The HTTP side of a witness. Requests carry no credential: only the log can sign a checkpoint. */
export async function serveWitness(
  cosigner: Cosigner,
  { host, port }: { host: string; port: number },
  logger: Logger,
): Promise<RunningWitness> {
  const app = fastify({
    bodyLimit: MAX_WITNESS_BYTES,
    requestTimeout: REQUEST_TIMEOUT_MS,
    forceCloseConnections: true,
  });
  app.removeAllContentTypeParsers();
  app.addContentTypeParser('*', { parseAs: 'buffer' }, (_, body, done) => done(null, body));
  app.addHook('onError', (_request, _reply, error, done) => {
    if ((error.statusCode ?? 500) >= 500) logger.error({ err: error }, 'A checkpoint could not be stored');
    done();
  });
  app.get('/healthz', () => ({ status: 'live' }));
  app.post<{ Body?: Buffer }>(ADD_CHECKPOINT, (request, reply) => {
    const { status, body, keptAt } = cosigner.answer(request.body?.toString() ?? '');
    if (keptAt !== undefined)
      logger.warn({ keptAt, cause: body.trim() }, 'Refused a signed checkpoint: a possible fork');
    // Bytes, or a charset would be added to the type, which clients compare whole.
    return reply
      .code(status)
      .type(status === 409 ? SIZE_TYPE : TEXT)
      .send(Buffer.from(body));
  });
  const url = await app.listen({ host, port }).catch((cause: unknown) => {
    throw listenFault({ host, port }, cause);
  });
  return { url, close: () => app.close() };
}
