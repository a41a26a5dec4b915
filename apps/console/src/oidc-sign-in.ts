import type { FastifyReply, FastifyRequest } from 'fastify';
import type * as Client from 'openid-client';
import { z } from 'zod';
import { messageOf, ProbativeError } from '#lib/domain/events';
import type { Config } from '#lib/platform/config';
import { setCookieCredential } from '#lib/platform/http';
import { nextAddress, originOf, ownAddress } from './addresses.js';
import { Note } from './notes.js';
import { SIGN_IN } from './sign-in.js';

const ISSUER_TIMEOUT_SECONDS = 5;

const attempt = new Note('probative-sign-in', z.object({ state: z.string(), verifier: z.string(), next: z.string() }));

/** OpenID Connect's authorization code flow, with PKCE. The access token becomes the credential, and is checked like any other. */
export class OidcSignIn {
  constructor(
    private readonly config: Config,
    private readonly issuer: string,
    private readonly clientId: string,
  ) {}

  /** Gives the issuer's address to go on to. */
  async begin(request: FastifyRequest, reply: FastifyReply): Promise<string> {
    const [client, issuer] = await this.discover();
    const [state, verifier] = [client.randomState(), client.randomPKCECodeVerifier()];
    if (!attempt.leave(reply, this.config, { state, verifier, next: nextAddress(request) }))
      attempt.leave(reply, this.config, { state, verifier, next: '/' });
    return client.buildAuthorizationUrl(issuer, {
      scope: 'openid',
      ...this.ownParameters(),
      redirect_uri: originOf(request, this.config) + SIGN_IN.callback,
      state,
      code_challenge: await client.calculatePKCECodeChallenge(verifier),
      code_challenge_method: 'S256',
    }).href;
  }

  /** Gives the page that the reader came from. */
  async finish(request: FastifyRequest, reply: FastifyReply): Promise<string> {
    const begun = attempt.read(request);
    if (!begun)
      throw new ProbativeError('UNAUTHENTICATED', 'This sign-in was begun too long ago, or in another browser.');
    attempt.remove(reply, this.config);
    const [client, issuer] = await this.discover();
    const answer = new URL(originOf(request, this.config) + request.url);
    const checks = { expectedState: begun.state, pkceCodeVerifier: begun.verifier };
    const { resource } = this.ownParameters();
    const tokens = await client
      .authorizationCodeGrant(issuer, answer, checks, resource ? { resource } : {})
      .catch((error: unknown) => {
        const said = z.object({ error: z.string() }).safeParse(error).data?.error;
        throw new ProbativeError('UNAUTHENTICATED', `The issuer did not sign you in: ${said ?? messageOf(error)}.`);
      });
    setCookieCredential(reply, tokens.access_token, this.config);
    return ownAddress(begun.next);
  }

  private ownParameters(): Partial<Record<string, string>> {
    return Object.fromEntries(new URLSearchParams(this.config.oidcSignInParameters));
  }

  /** At each sign-in, so that the server starts, and keys work, while the issuer is away. */
  private async discover(): Promise<[typeof Client, Client.Configuration]> {
    const client = await import('openid-client');
    const { issuer, clientId, config } = this;
    // eslint-disable-next-line @typescript-eslint/no-deprecated -- The setting allows plain HTTP on loopback alone.
    const execute = issuer.startsWith('http:') ? [client.allowInsecureRequests] : [];
    const secret = config.oidcClientSecret;
    const authentication = secret === undefined ? client.None() : client.ClientSecretBasic(secret);
    const options = { execute, timeout: ISSUER_TIMEOUT_SECONDS };
    const found = await client
      .discovery(new URL(issuer), clientId, undefined, authentication, options)
      .catch((error: unknown) => {
        throw new ProbativeError('UNAVAILABLE', `Cannot reach ${issuer}: ${messageOf(error)}.`);
      });
    return [client, found];
  }
}
