import { codeOf, messageOf, ProbativeError } from '#lib/domain/events';

/** What to throw when a server could not start. */
export function listenFault({ host, port }: { host: string; port: number }, cause: unknown): unknown {
  if (cause instanceof ProbativeError || !codeOf(cause)?.startsWith('E')) return cause;
  const reason = codeOf(cause) === 'EADDRINUSE' ? 'it is in use' : messageOf(cause);
  const message = `Cannot listen on ${host} port ${port}: ${reason}. Pass another --port.`;
  return new ProbativeError('MISCONFIGURED', message, { cause });
}
