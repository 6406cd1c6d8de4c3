import { Client, StreamableHTTPClientTransport, UnauthorizedError } from '@modelcontextprotocol/client';
import { desktopClient } from '../test/mcp/desktop-client';
import { serveOnLoopback } from '../test/mcp/loopback';
import { createWorkspace } from '../test/workspace';
import { expect, expectAccessible, test } from './fixtures';

test('a person signs in, allows a client in the workspace they pick, and signs it out', async ({ page, ws, actAs }) => {
  const person = await ws.newMember('member');
  const other = await createWorkspace(ws.url);
  const { invitation_url } = await other.ok.post('/members', { email: person.email });
  await person.browser.send('POST', '/api/account/invitations', { secret: new URL(invitation_url).hash.slice(1) });
  const app = await serveOnLoopback(async () => new Response('Back in the app'));
  const client = new Client({ name: 'test', version: '1' });
  try {
    const desktop = { ...desktopClient('<b>Notes</b> app'), redirectUrl: `${app.origin}/callback` };
    const open = () =>
      new StreamableHTTPClientTransport(new URL(`${ws.url}/api/v1/firewall/mcp`), { authProvider: desktop });
    const first = open();
    await expect(new Client({ name: 'test', version: '1' }).connect(first)).rejects.toThrow(UnauthorizedError);

    await actAs(null);
    await page.goto(String(desktop.kept.authorizationUrl));
    await page.getByLabel('Email').fill(person.email);
    await page.getByLabel('Password').fill(person.password);
    await page.getByRole('button', { name: 'Sign in', exact: true }).click();
    await expect(page.getByRole('heading', { name: 'Let “<b>Notes</b> app” use tools as you?' })).toBeVisible();
    await expect(page.getByText('An app on this machine (127.0.0.1)')).toBeVisible();
    await expectAccessible(page);
    await page.getByLabel('Workspace').selectOption(other.id);
    await page.waitForURL(({ searchParams }) => searchParams.get('workspace') === other.id);
    await page.getByRole('button', { name: 'Allow' }).click();
    await expect(page.getByText('Back in the app')).toBeVisible();
    await first.finishAuth(new URL(page.url()).searchParams);
    await client.connect(open());
    expect((await other.ok.get('/keys')).items).toMatchObject([{ user_id: person.email }]);

    await page.goto('/account');
    await page.getByRole('button', { name: 'Sign out <b>Notes</b> app' }).click();
    await page.getByRole('button', { name: 'Sign out', exact: true }).click();
    await expect(page.getByText('No client is signed in')).toBeVisible();
    await expect(client.listTools()).rejects.toThrow(UnauthorizedError);
  } finally {
    await client.close();
    await app.close();
  }
});
