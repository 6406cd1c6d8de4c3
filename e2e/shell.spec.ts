import { createWorkspace } from '../test/workspace';
import { expect, expectAccessible, test } from './fixtures';

test('every address names its workspace, and a stranger is told so', async ({ page, ws, actAs }) => {
  await page.setViewportSize({ width: 1280, height: 600 });
  await page.goto('/firewall');
  await expect(page).toHaveURL(`/firewall?workspace=${ws.id}`);
  const sidebar = page.getByRole('navigation', { name: 'Main' });
  await expect(sidebar.getByRole('link').last()).toBeInViewport({ ratio: 1 });
  await sidebar.getByRole('link', { name: 'Activity' }).click();
  await page.getByRole('link', { name: 'Runs', exact: true }).click();
  await expect(page).toHaveURL(`/firewall/runs?workspace=${ws.id}`);
  await page.getByRole('radio', { name: 'Denied' }).click();
  await expect(page).toHaveURL(`/firewall/runs?workspace=${ws.id}&has=denied`);
  const emergency = sidebar.getByRole('link', { name: 'Emergency' });
  await emergency.focus();
  await expect(emergency).toHaveAttribute('href', `${ws.url}/firewall/emergency?workspace=${ws.id}`);
  await page.goBack();
  await expect(page).toHaveURL(`/firewall/events?workspace=${ws.id}`);

  const elsewhere = await createWorkspace(ws.url);
  await actAs(await elsewhere.newMember('admin'));
  await page.goto(`/firewall/emergency?workspace=${ws.id}`);
  await expect(page.getByText('You are not in this workspace')).toBeVisible();
  await expectAccessible(page);
  await page.getByRole('button', { name: /^Open Test-/ }).click();
  await expect(page).toHaveURL(`/firewall?workspace=${elsewhere.id}`);
});

test('signing out while the server fails is an error, and afterwards ends the session', async ({ page, ws, actAs }) => {
  const person = await ws.newMember('member');
  await actAs(person);
  await page.goto('/firewall');
  async function signOut() {
    await page.getByRole('button', { name: /^Account:/ }).click();
    await page.getByRole('menuitem', { name: 'Sign out' }).click();
  }
  await page.route('**/api/account/session', (route) => route.fulfill({ status: 503 }), { times: 1 });
  await signOut();
  await expect(page.getByText('You are still signed in')).toBeVisible();
  await signOut();
  await page.waitForURL(/sign-in/);
  // The cookie as it was before.
  await actAs(person);
  expect((await page.request.get('/api/account')).status()).toBe(401);
});

test('a form saves once, keeps typed tags and names a wrong field by its label', async ({ page, ws }) => {
  await page.goto('/keys');
  await page.getByRole('button', { name: 'New key' }).first().click();
  await page.getByLabel('Name', { exact: true }).fill('Once');
  await page.getByRole('button', { name: 'Create key' }).evaluate((button: HTMLElement) => {
    button.click();
    button.click();
  });
  await page.getByRole('button', { name: 'Done' }).click();
  expect((await ws.ok.get('/keys')).items).toHaveLength(1);

  await page.goto('/settings');
  await page.getByLabel('Days to keep arguments').fill('99999999');
  await page.getByLabel('Trusted destinations').fill('billing.example.com');
  async function save() {
    await page.getByRole('button', { name: 'Save settings' }).click();
    await page.getByRole('button', { name: 'Save anyway' }).click();
  }
  await save();
  await expect(page.getByText(/^“Days to keep arguments” must be at most [\d,]+\.$/)).toBeVisible();
  await page.getByLabel('Days to keep arguments').fill('60');
  await save();
  await expect(page.getByText('Settings saved')).toBeVisible();
  expect((await ws.ok.get('/firewall/settings')).trusted_destinations).toEqual(['billing.example.com']);
});

test('a time range includes its last minute, may be open-ended, and holds for every card', async ({ page, ws }) => {
  const agent = await ws.newAgent();
  await agent.evaluate('crm.read', {}, { run_id: 'today' });
  const run = page.getByRole('link', { name: /^today/ });
  await page.goto('/firewall/runs');
  await page.getByRole('button', { name: 'All time' }).click();
  await page.getByLabel('From').fill('2020-01-01T00:00');
  await page.getByRole('button', { name: 'Apply range' }).click();
  await expect(page).toHaveURL(/to=[^&]+59\.999Z/);
  await expect(run).toBeVisible();

  await page.getByRole('button', { name: /^Jan 1/ }).click();
  await page.getByLabel('From').fill('2100-01-01T00:00');
  await page.getByLabel('To', { exact: true }).fill('');
  await page.getByRole('button', { name: 'Apply range' }).click();
  await expect(page).toHaveURL(/from=2[^&]+$/);
  await expect(page.getByRole('button', { name: /^Since/ })).toBeVisible();
  await expect(page.getByText('Nothing matches')).toBeVisible();

  await page.goto('/firewall');
  await expect(run).toBeVisible();
  await page.goto('/firewall?from=2020-01-01T00:00:00Z&to=2020-01-02T00:00:00Z');
  await expect(page.getByText('No run in this period was denied a call')).toBeVisible();
});
