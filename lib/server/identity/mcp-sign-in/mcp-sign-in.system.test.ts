import { expect, onTestFinished, test } from 'vitest';
import { newAuthority } from '@/test/company-network';
import { eventually, httpClient, newWorkspace, startServer } from '@/test/harness';
import { desktopClient, REDIRECT_URI } from '@/test/mcp/desktop-client';
import { serveOnLoopback } from '@/test/mcp/loopback';
import { beginConsent, signInClient } from '@/test/mcp/sign-in';
import { queryOnce } from '@/test/postgres-cluster';

test('a client with a metadata document signs in, and outlasts its host, a restart and the clean-up', async () => {
  const authority = await newAuthority();
  const host = await serveOnLoopback(({ url }) => {
    const { pathname } = new URL(url);
    if (pathname === '/moved') return Response.redirect(`${origin}/client.json`);
    const client_id = origin + (pathname === '/copy' ? '/client.json' : pathname);
    const padding = pathname === '/large' ? 'a'.repeat(20_000) : '';
    return Response.json({ client_id, client_name: 'Published', redirect_uris: [REDIRECT_URI], padding });
  });
  onTestFinished(host.close);
  const port = await authority.front(host.origin);
  const origin = `https://localhost:${port}`;
  const env = { NODE_EXTRA_CA_CERTS: authority.caFile, SLUICE_ALLOW_HOSTS: 'localhost' };
  const server = await startServer({ database: 'postgres', env });
  const sql = (text) => queryOnce(server.storage.env.DATABASE_URL, text);
  const ws = await newWorkspace(server);
  const person = await ws.newMember('member');

  const client = await signInClient(ws, person.browser, { desktop: desktopClient('Unused', `${origin}/client.json`) });
  const { kept } = client.desktop;
  const asked = await person.browser.send('GET', await beginConsent(person.browser, kept.authorizationUrl));
  expect(asked.body).toMatchObject({ client_name: 'Published', publisher: 'localhost' });
  for (const [id, cause] of [
    [`${origin}/copy`, 'the document that states it'],
    [`${origin}/moved`, 'that Sluice can reach'],
    [`${origin}/large`, 'at most 16 KB'],
    [`https://127.0.0.1:${port}/client.json`, 'that Sluice can reach'],
  ])
    expect((await httpClient(ws.url).get(`/api/oauth/authorize?client_id=${id}`)).body).toContain(cause);
  await eventually(() => expect(server.logs()).toContain('SLUICE_ALLOW_HOSTS'));

  const stored = JSON.stringify(await sql('SELECT * FROM oauth_records')) + server.logs();
  for (const token of [kept.tokens.access_token, kept.tokens.refresh_token]) expect(stored).not.toContain(token);

  const abandoned = await signInClient(ws, person.browser);
  await abandoned.close();
  host.close();
  await server.stop();
  await sql(`UPDATE mcp_sign_ins SET created_at = now() - interval '1 day'`);
  await sql(`UPDATE oauth_records SET expires_at = now() - interval '1 hour'
    WHERE kind <> 'RefreshToken' OR sign_in_id IN (SELECT id FROM mcp_sign_ins WHERE client_name = 'Desktop')`);
  await server.restart();
  await eventually(async () => expect((await ws.ok.get('/keys?status=revoked')).items).toHaveLength(1));
  const replaced = kept.tokens.refresh_token;
  expect(await client.names()).toEqual([]);
  expect(kept.tokens.refresh_token).not.toBe(replaced);

  await sql(`UPDATE oauth_records SET consumed_at = consumed_at - interval '1 minute'`);
  const form = { client_id: kept.client.client_id, grant_type: 'refresh_token', refresh_token: replaced };
  const reuse = await httpClient(ws.url).post('/api/oauth/token', String(new URLSearchParams(form)));
  expect(reuse.body.error).toBe('invalid_grant');
  expect((await ws.ok.get('/keys?status=active')).items).toEqual([]);
});
