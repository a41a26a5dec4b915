import type { FastifyReply } from 'fastify';
import { Field, Notice } from '#lib/domain/pages';
import type { Config } from '#lib/platform/config';
import { sendPage } from './send-page.js';

export const SIGN_IN = { withKey: '/sign-in', withIssuer: '/sign-in/oidc', callback: '/sign-in/callback' };

interface Asking {
  next: string;
  refusal: string | null;
  /** Whether the form that was being sent will be filled in again. */
  isKept?: boolean;
}

export function sendSignIn(
  reply: FastifyReply,
  { oidcClientId, oidcIssuer }: Config,
  { next, refusal, isKept }: Asking,
): Promise<void> {
  const query = `?${new URLSearchParams({ next }).toString()}`;
  const body = (
    <>
      {refusal !== null && <Notice tone="bad" title={refusal} />}
      {isKept !== undefined && (
        <p>
          Your form was not sent.{' '}
          {isKept
            ? 'After you sign in, it is filled in again.'
            : 'It could not be kept: sign in from another tab, then go back in this one.'}
        </p>
      )}
      {oidcClientId !== undefined && oidcIssuer !== undefined && (
        <p>
          <a href={SIGN_IN.withIssuer + query}>
            <strong>Sign in at {new URL(oidcIssuer).host}</strong>
          </a>
        </p>
      )}
      <p>
        {oidcClientId === undefined ? 'Give' : 'Or give'} an API key or a token with the scope <code>read</code>. An
        administrator makes a key with <code>probative keys create NAME --scope read</code>.
      </p>
      <form class="fields" method="post" action={SIGN_IN.withKey + query}>
        <Field label="API key or token" name="credential" type="password" required wide />
        <button>Sign in</button>
      </form>
    </>
  );
  return sendPage(reply, { title: 'Sign in', body, visit: null });
}
