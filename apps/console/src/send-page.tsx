import type { FastifyReply, FastifyRequest } from 'fastify';
import type { ComponentChildren, VNode } from 'preact';
import { cookieCredential, problemOf } from '#lib/platform/http';
import {
  consoleAddress,
  ConsoleFrame,
  CONTENT_POLICY,
  Field,
  Notice,
  renderDocument,
  type PageContent,
  type ConsoleSection,
} from '#lib/domain/pages';

export async function sendPage(
  reply: FastifyReply,
  page: PageContent & { section?: ConsoleSection; notice?: ComponentChildren },
): Promise<void> {
  const signedIn = reply.statusCode !== 401 && cookieCredential(reply.request) !== undefined;
  await reply
    .type('text/html; charset=utf-8')
    .header('content-security-policy', `${CONTENT_POLICY}; frame-ancestors 'none'`)
    .header('referrer-policy', 'same-origin')
    .send(await renderDocument(page.title, <ConsoleFrame {...page} signedIn={signedIn} />, consoleAddress));
}

function SignIn({ next, refusal }: { next: string; refusal: string | null }): VNode {
  return (
    <>
      {refusal !== null && <Notice tone="bad" title={refusal} />}
      <p>
        Give an API key or a token with the scope <code>read</code>. An administrator makes a key with{' '}
        <code>probative keys create NAME --scope read</code>.
      </p>
      <form class="fields" method="post" action={`/sign-in?${new URLSearchParams({ next }).toString()}`}>
        <Field label="API key or token" name="credential" type="password" required wide />
        <button>Sign in</button>
      </form>
    </>
  );
}

/** Only a path on this server, so that signing in cannot lead to another site. */
export function nextAddress({ query }: FastifyRequest): string {
  const { next } = query as { next?: unknown };
  return typeof next === 'string' && /^\/(?![/\\])[!-~]*$/.test(next) ? next : '/';
}

export async function sendErrorPage(
  error: unknown,
  request: FastifyRequest,
  reply: FastifyReply,
  refused?: string,
): Promise<void> {
  const { code, status, title, detail } = problemOf(error, { bodyBytes: request.routeOptions.bodyLimit });
  if (code === 'INTERNAL') request.log.error({ err: error }, 'Request failed');
  reply.code(status);
  if (code === 'UNAUTHENTICATED') {
    const next = request.method === 'POST' ? nextAddress(request) : request.url;
    const tried = request.headers.authorization !== undefined || request.routeOptions.url === '/sign-in';
    return sendPage(reply, { title: 'Sign in', body: <SignIn next={next} refusal={tried ? detail : null} /> });
  }
  const body = (
    <>
      <Notice tone="bad" title={detail} />
      {request.method === 'POST' && <p>Go back to change the form. What you typed is still there.</p>}
      <p class="faint">Request {request.id}</p>
    </>
  );
  // After a failure of the server, what was sent may have been recorded all the same.
  return sendPage(reply, { title: status < 500 ? (refused ?? title) : title, body });
}
