import type { FastifyRequest } from 'fastify';
import type { Config } from '#lib/platform/config';

export function queryParam({ query }: FastifyRequest, name: string): string | undefined {
  const value = (query as Record<string, unknown>)[name];
  return typeof value === 'string' ? value : undefined;
}

/** Only a path on this server, so that no form or sign-in can lead to another site. */
export const ownAddress = (address?: string): string =>
  address !== undefined && /^\/(?![/\\])[!-~]*$/.test(address) ? address : '/';

/** The page that a form or a sign-in came from. */
export const nextAddress = (request: FastifyRequest): string => ownAddress(queryParam(request, 'next'));

/** Where the reader reaches this server. */
export const originOf = ({ protocol, host }: FastifyRequest, { publicUrl }: Config): string =>
  publicUrl?.replace(/\/+$/, '') ?? `${protocol}://${host}`;
