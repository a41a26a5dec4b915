import { parse, serialize } from 'cookie';
import type { FastifyReply, FastifyRequest } from 'fastify';
import type { Config } from '#lib/platform/config';
import { ProbativeError } from '#lib/domain/events';

const COOKIE = 'probative';

/** What a key or a JWT is made of, and so safe in a cookie and a header as it is. */
const CREDENTIAL = /^[\w.~+/=-]{1,4000}$/;

export const readCookie = ({ headers }: FastifyRequest, name: string): string | undefined =>
  parse(headers.cookie ?? '')[name];

/** No script can read it, and no other site's form sends it. Null removes it. */
export function writeCookie(
  reply: FastifyReply,
  { publicUrl }: Config,
  name: string,
  value: string | null,
  maxAge?: number,
): void {
  const secure = (reply.request.headers.origin ?? publicUrl ?? '').startsWith('https:');
  const options = { path: '/', httpOnly: true, sameSite: 'lax', secure, encode: String } as const;
  reply.header('set-cookie', serialize(name, value ?? '', { ...options, maxAge: value === null ? 0 : maxAge }));
}

export function cookieCredential(request: FastifyRequest): string | undefined {
  const value = readCookie(request, COOKIE);
  return value !== undefined && CREDENTIAL.test(value) ? value : undefined;
}

/** The cookie holds the credential itself, so expiry and revocation apply at once. Null signs out. */
export function setCookieCredential(reply: FastifyReply, credential: string | null, config: Config): void {
  if (credential !== null && !CREDENTIAL.test(credential))
    throw new ProbativeError(
      'UNAUTHENTICATED',
      'Give one API key or token of up to 4,000 characters, and nothing else.',
    );
  writeCookie(reply, config, COOKIE, credential);
}

/** For the console's pages and its download alone. No other route takes a cookie. */
export function adoptCookie(request: FastifyRequest): void {
  const credential = cookieCredential(request);
  if (credential !== undefined) request.headers.authorization ??= `Bearer ${credential}`;
}
