export const REDIRECT_URI = 'http://127.0.0.1:33418/callback';

/** What a desktop client keeps, in the form that both generations of the SDK take. */
export function desktopClient(client_name = 'Desktop', clientMetadataUrl?: string) {
  const kept: Record<string, any> = {};
  return {
    kept,
    clientMetadataUrl,
    redirectUrl: REDIRECT_URI,
    clientMetadata: { client_name, redirect_uris: [REDIRECT_URI] },
    clientInformation: () => kept.client,
    saveClientInformation: (client: unknown) => void (kept.client = client),
    tokens: () => kept.tokens,
    saveTokens: (tokens: unknown) => void (kept.tokens = tokens),
    codeVerifier: () => kept.verifier,
    saveCodeVerifier: (verifier: string) => void (kept.verifier = verifier),
    discoveryState: () => kept.discovery,
    saveDiscoveryState: (discovery: unknown) => void (kept.discovery = discovery),
    redirectToAuthorization: (url: URL) => void (kept.authorizationUrl = url),
    invalidateCredentials: () => void (kept.tokens = undefined),
  };
}
