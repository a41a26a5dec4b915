import { Transform } from 'node:stream';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import type { Config } from '#lib/platform/config';
import { ProbativeError } from '#lib/domain/events';
import { LONG_CALL_BYTES } from '#lib/domain/policy';
import { isGzip } from '#lib/write/formats';
import { MAX_FORM_BYTES } from '#lib/write/intake';

const MIB = 1024 * 1024;
const IMPORT_BYTES = 16 * MIB;
/** A gzipped body is unpacked piece by piece, so it never holds more than this however far it expands. */
const UNPACKING_BYTES = 16 * MIB;
const MAX_GZIP_RATIO = 1032;

interface Claim {
  bytes: number;
  /** Bytes of memory for each byte of the body. */
  weight: number;
  handled: boolean;
}

interface BulkRoute extends Pick<Claim, 'weight'> {
  bodyLimit: number;
  /** A body that declares no more than this always has room. */
  freeBytes?: number;
}

/** Lets the bulk routes take large bodies, and bounds what they hold together. Call it after the guard is added. */
export function limitBulkBodies(fastify: FastifyInstance, config: Config): void {
  const routes = new Map<string, BulkRoute>([
    ['/v1/evidence', { bodyLimit: config.requestBytes, weight: 1 }],
    // The console's form, which it reads and then passes to that route.
    ['/import', { bodyLimit: Math.min(config.requestBytes, MAX_FORM_BYTES), weight: 2 }],
    // Parsed whole, so it is in memory as bytes, as text and as values.
    [
      '/v1/imports',
      { bodyLimit: Math.min(config.requestBytes, Math.max(IMPORT_BYTES, 2 * config.recordBytes)), weight: 3 },
    ],
  ]);
  shareRoom(fastify, config, routes);
  // A webhook's sender is unknown until its body is read, so it takes no room from uploads, nor from short calls.
  const bodyLimit = Math.max(config.recordBytes, Math.min(config.requestBytes, LONG_CALL_BYTES));
  shareRoom(
    fastify,
    config,
    new Map([['/v1/calls/:platform', { bodyLimit, weight: 1, freeBytes: config.recordBytes }]]),
  );
}

function shareRoom(fastify: FastifyInstance, config: Config, routes: Map<string, BulkRoute>): void {
  const claims = new WeakMap<FastifyRequest, Claim>();
  let inFlight = 0;

  /** A request that is alone always has room. */
  function refusalOf(request: FastifyRequest, bytes: number): Error | null {
    const claim = claims.get(request);
    if (!claim) return null;
    if (bytes > 0 && inFlight > claim.bytes && inFlight + bytes * claim.weight > config.bulkBytes) {
      const limit = `${config.bulkBytes} bytes (PROBATIVE_MAX_BULK_BYTES)`;
      const message = `The uploads under way are at the limit of ${limit}. Nothing of this one was stored. Try again.`;
      return Object.assign(new ProbativeError('UNAVAILABLE', message), { statusCode: 503 });
    }
    claim.bytes += bytes * claim.weight;
    inFlight += bytes * claim.weight;
    return null;
  }

  function release(request: FastifyRequest): void {
    inFlight -= claims.get(request)?.bytes ?? 0;
    claims.delete(request);
  }

  fastify.addHook('onRoute', (route) => {
    const bulk = routes.get(route.url);
    if (!bulk || route.method !== 'POST') return;
    const { bodyLimit, weight, freeBytes = -1 } = bulk;
    route.bodyLimit = bodyLimit;

    route.preParsing = (request, reply, payload, done) => {
      const claim = { bytes: 0, weight, handled: false };
      claims.set(request, claim);
      // A handler goes on, and holds the body, after its client has gone.
      reply.raw.once('close', () => claim.handled || release(request));
      const declared = Number(request.headers['content-length']);
      if (declared > bodyLimit || declared <= freeBytes) {
        done(null, payload);
        return;
      }
      if (declared >= 0) {
        done(refusalOf(request, declared), payload);
        return;
      }
      const counted = new Transform({
        transform: (chunk: Buffer, _, next) => next(refusalOf(request, chunk.length), chunk),
      });
      // The parser reports errors while it reads. One that comes after it has stopped must not end the process.
      counted.on('error', () => undefined);
      payload.on('error', (error) => counted.destroy(error));
      done(null, payload.pipe(counted));
    };

    route.preHandler = (request, _reply, done) => {
      const { body } = request;
      const claim = claims.get(request);
      if (claim) claim.handled = true;
      const packed = freeBytes < 0 && Buffer.isBuffer(body) && isGzip(body) ? body.length : 0;
      done(refusalOf(request, Math.min(packed * MAX_GZIP_RATIO, UNPACKING_BYTES)) ?? undefined);
    };

    route.onSend = (request, reply, payload, done) => {
      // Closing on a client that is still sending would lose it the answer, so the rest is read and dropped.
      if (claims.has(request) && !request.raw.complete) {
        reply.removeHeader('connection');
        request.raw.unpipe().resume();
      }
      release(request);
      done(null, payload);
    };
  });
}
