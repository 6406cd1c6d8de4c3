import { StreamableHTTPClientTransport, UnauthorizedError } from '@modelcontextprotocol/client';
import { expect } from 'vitest';
import type { cookieClient } from '../people';
import { connectOver, type ERAS } from '.';
import { desktopClient } from './desktop-client';

type Browser = ReturnType<typeof cookieClient>;

interface Consenting {
  /** Needed for a person who is in several. */
  workspace?: string;
  allow?: boolean;
  template_id?: string;
}

/** Opens an authorization URL. Gives the path at which the consent page reads and answers the request. */
export async function beginConsent(browser: Browser, url: URL) {
  const { status, headers, body } = await browser.send('GET', url.pathname + url.search);
  if (status !== 303) throw new Error(`No consent page: ${status} ${body}`);
  return `/api/oauth/authorize/${new URL(headers.get('location')!, url).searchParams.get('request')}/consent`;
}

/** Does what the consent page does, and gives the parameters with which the browser returns to the client. */
export async function consent(browser: Browser, url: URL, { workspace, allow = true, template_id }: Consenting = {}) {
  const headers = workspace ? { 'x-sluice-workspace': workspace } : undefined;
  const answer = await browser.send('POST', await beginConsent(browser, url), { allow, template_id }, headers);
  if (answer.status !== 200) throw new Error(`Consent failed: ${answer.status} ${JSON.stringify(answer.body)}`);
  const back = await browser.send('GET', new URL(answer.body.continue_at).pathname);
  if (back.status !== 303) throw new Error(`No way back: ${back.status} ${back.body}`);
  return new URL(back.headers.get('location')!).searchParams;
}

interface SigningIn extends Consenting {
  era?: (typeof ERAS)[number];
  server?: string;
  desktop?: ReturnType<typeof desktopClient>;
}

/**
 * The official client, given only the gateway's URL, signed in by the person whose `browser` this is. Once the sign-in
 * has ended, its calls reject with UnauthorizedError. `desktop.kept.tokens` has the tokens.
 */
export async function signInClient(sluice: { url: string }, browser: Browser, options: SigningIn = {}) {
  const { era = 'legacy', server, desktop = desktopClient() } = options;
  const url = new URL(`${sluice.url}/api/v1/firewall/mcp${server ? `/${server}` : ''}`);
  const open = () => new StreamableHTTPClientTransport(url, { authProvider: desktop });
  const first = open();
  await expect(connectOver(first, 'legacy')).rejects.toThrow(UnauthorizedError);
  await first.finishAuth(await consent(browser, desktop.kept.authorizationUrl, options));
  return Object.assign(await connectOver(open(), era), { desktop });
}
