import { ClientCredentialsProvider, type FetchLike, fetchToken, OAuthError } from '@modelcontextprotocol/client';
import type { McpAuth, PerUserAuth } from '@/lib/contracts/mcp-servers';
import { describeFailure } from '@/lib/server/platform/outbound/describe-failure';
import { UpstreamError } from '@/lib/server/platform/outbound/upstream-error';

const TOKEN_TIMEOUT_MS = 10_000;
const DEFAULT_TOKEN_SECONDS = 3600;
// Renewing early keeps a token from lapsing on its way to the server.
const USABLE_SHARE = 0.9;

type Headers = Record<string, string>;
type OAuth = Extract<McpAuth, { type: 'oauth_client_credentials' }>;

export interface Credentials {
  headers(): Headers | Promise<Headers>;
  /** Forgets headers that the server refused. Absent when asking again could not help. */
  discard?(refused: Headers): void;
  /** What to throw when the server refuses the next ones too. */
  refusal?(): UpstreamError;
}

export const usableUntil = (seconds: number): number => Date.now() + seconds * 1000 * USABLE_SHARE;

/** The query may hold the server's own key, which is none of the issuer's business. */
export function resourceOf(serverUrl: string): URL {
  const { origin, pathname } = new URL(serverUrl);
  return new URL(origin + pathname);
}

/** An OAuth error's own text may repeat the request, and a parser's the answer, so neither is kept. */
export function describeOAuthFailure(error: unknown): string {
  if (error instanceof OAuthError) return String(error.code);
  const isUnreadable = error instanceof SyntaxError || (error instanceof Error && error.name === 'ZodError');
  return isUnreadable ? 'The issuer gave an answer that is not OAuth.' : describeFailure(error);
}

async function requestToken(
  auth: OAuth,
  resource: URL,
  fetch: FetchLike,
): Promise<{ headers: Headers; until: number }> {
  const issuer = new URL(auth.token_url).origin;
  const provider = new ClientCredentialsProvider({
    clientId: auth.client_id,
    clientSecret: auth.client_secret,
    scope: auth.scope,
    expectedIssuer: issuer,
  });
  try {
    const token = await fetchToken(provider, issuer, {
      metadata: {
        issuer,
        token_endpoint: auth.token_url,
        token_endpoint_auth_methods_supported: [auth.client_auth],
        authorization_endpoint: issuer,
        response_types_supported: [],
      },
      resource,
      fetchFn: (url, init) => fetch(url, { ...init, signal: AbortSignal.timeout(TOKEN_TIMEOUT_MS) }),
    });
    const until = usableUntil(token.expires_in ?? DEFAULT_TOKEN_SECONDS);
    return { headers: { authorization: `Bearer ${token.access_token}` }, until };
  } catch (error) {
    throw new UpstreamError(`No OAuth token was issued: ${describeOAuthFailure(error)}`, 'not_run');
  }
}

function oauthCredentials(auth: OAuth, resource: URL, fetch: FetchLike): Credentials {
  let token: { headers: Headers; until: number } | undefined;
  let renewal: Promise<Headers> | undefined;
  const renew = async (): Promise<Headers> => {
    token = await requestToken(auth, resource, fetch).finally(() => (renewal = undefined));
    return token.headers;
  };
  return {
    headers: () => (token && token.until > Date.now() ? token.headers : (renewal ??= renew())),
    discard(refused) {
      if (token?.headers === refused) token = undefined;
    },
  };
}

export function createCredentials(
  auth: Exclude<McpAuth, PerUserAuth>,
  serverUrl: string,
  fetch: FetchLike,
): Credentials {
  switch (auth.type) {
    case 'none':
      return { headers: () => ({}) };
    case 'bearer':
      return { headers: () => ({ authorization: `Bearer ${auth.token}` }) };
    case 'headers':
      return { headers: () => auth.headers };
    case 'oauth_client_credentials':
      return oauthCredentials(auth, resourceOf(serverUrl), fetch);
  }
}
