import type { FastifyRequest } from 'fastify';

export const BASIC_CHALLENGE = 'Basic realm="Probative"';

/** For webhooks alone, whose senders may have no place for a key but the address: `https://ANY:KEY@host/…`. */
export function adoptBasic({ headers }: FastifyRequest): void {
  const encoded = /^Basic +(\S+)$/i.exec(headers.authorization ?? '')?.[1];
  if (encoded === undefined) return;
  const pair = Buffer.from(encoded, 'base64').toString();
  headers.authorization = `Bearer ${pair.slice(pair.indexOf(':') + 1)}`;
}
