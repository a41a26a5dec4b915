import { createHmac, timingSafeEqual } from 'node:crypto';
import { parseTime, sha256 } from '#lib/domain/events';

export type RequestHeaders = Partial<Record<string, string | string[]>>;
export type SignatureFault = 'unsigned' | 'wrong' | 'stale';

/** What a post offers as proof of its sender. */
export interface Proof {
  given: string[];
  expected(secret: string): string;
  /** The signed time, and how far from now it may be. */
  signedAt?: { time: string | undefined; minutes: number };
}

export interface SignatureScheme {
  /** As the platform's docs write it. */
  header: string;
  proofOf(header: (name: string) => string, body: Buffer): Proof;
}

export function hexHmac(secret: string, parts: (string | Buffer)[], algorithm = 'sha256'): string {
  return parts.reduce((hmac, part) => hmac.update(part), createHmac(algorithm, secret)).digest('hex');
}

/** The values of one name in a header such as `t=1,v0=ab`. */
export const valuesIn = (header: string, name: string): string[] =>
  header
    .split(',')
    .map((pair) => pair.trim())
    .flatMap((pair) => (pair.startsWith(`${name}=`) ? pair.slice(name.length + 1) : []));

/** In constant time. Digests are compared, so that lengths tell nothing either. */
export const isSameSecret = (a: string, b: string): boolean => timingSafeEqual(sha256(a), sha256(b));

/** Why a post is refused. Null if one of the secrets signed it, and lately enough. */
export function signatureFault(
  scheme: SignatureScheme,
  { headers, body }: { headers: RequestHeaders; body: Buffer },
  secrets: string[],
  now: number,
): SignatureFault | null {
  const proof = scheme.proofOf((name) => String(headers[name.toLowerCase()] ?? '').trim(), body);
  const given = proof.given.filter(Boolean);
  if (given.length === 0) return 'unsigned';
  const expected = secrets.map((secret) => proof.expected(secret));
  if (!expected.some((right) => given.some((each) => isSameSecret(right, each)))) return 'wrong';
  if (!proof.signedAt) return null;
  const time = parseTime(proof.signedAt.time);
  return time !== null && Math.abs(now - Date.parse(time)) <= proof.signedAt.minutes * 60_000 ? null : 'stale';
}
