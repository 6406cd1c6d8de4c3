import { expect, test } from '@playwright/test';
import { freePort } from '../test/free-port';
import { startIdentityProvider } from '../test/identity-provider';
import { OWNER } from '../test/server-process';
import { createWorkspace } from '../test/workspace';
import { serveConsole } from './serve-console';

test('where single sign-on is required, a newcomer joins through the provider and an Owner has a way back in', async ({
  page,
}) => {
  const PORT = String(await freePort());
  const provider = await startIdentityProvider(`http://127.0.0.1:${PORT}`);
  const server = await serveConsole({ PORT, ...provider.env, SLUICE_OIDC_NAME: 'Company login' });
  try {
    const ws = await createWorkspace(server.url);
    const { id, invitation_url } = await ws.ok.post('/members', { email: 'new@example.com' });
    // The provider's own pages ask for a web font.
    await page.route(
      ({ hostname }) => hostname !== '127.0.0.1',
      (route) => route.abort(),
    );

    await page.goto(`${server.url}/sign-in?next=${encodeURIComponent(`/settings?workspace=${ws.id}`)}`);
    await page.getByLabel('Email').fill(OWNER.email);
    await page.getByLabel('Password').fill(OWNER.password);
    await page.getByRole('button', { name: 'Sign in' }).click();
    const required = page.getByRole('switch', { name: 'Require single sign-on' });
    await required.click();
    await page.getByRole('button', { name: 'Require', exact: true }).click();
    await page.getByRole('button', { name: 'Allow passwords again' }).click();
    await page.getByRole('button', { name: 'Allow', exact: true }).click();
    await expect(required).not.toBeChecked();
    await ws.ok.patch('/sign_in', { sso_required: true });
    await page.context().clearCookies();

    await page.goto(invitation_url);
    await page.getByRole('button', { name: 'Continue with Company login' }).click();
    await page.locator('input[name=login]').fill('new@example.com');
    await page.locator('input[name=password]').fill('anything');
    await page.getByRole('button', { name: 'Sign-in' }).click();
    await page.getByRole('button', { name: 'Continue' }).click();
    await expect(page.getByRole('button', { name: 'Account: From the provider' })).toBeVisible();

    await ws.ok.delete(`/members/${id}`);
    await page.reload();
    await expect(page.getByRole('heading', { name: 'Sign in' })).toBeVisible();
  } finally {
    provider.close();
    await server.remove();
  }
});
