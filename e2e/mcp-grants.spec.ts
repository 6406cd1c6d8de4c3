import { startPerUserServer } from '@/test/mcp/per-user';
import { expect, expectAccessible, test } from './fixtures';

test('an Employee connects their account at a server, and disconnects it', async ({ page, ws, actAs }) => {
  const [desk, employee] = await Promise.all([startPerUserServer(ws.url), ws.newMember('employee')]);
  // The issuer's own pages name a web font.
  await page.route(/^https:/, (route) => route.abort());
  await page.goto('/firewall/mcp-servers');
  await page.getByRole('button', { name: 'Add server' }).click();
  await page.getByLabel('Name', { exact: true }).fill('desk');
  await page.getByLabel('Owner team').fill('Support');
  await page.getByLabel('URL', { exact: true }).fill(desk.url);
  await page.getByLabel('Authentication').selectOption('oauth_per_user');
  await page.getByRole('button', { name: 'Add', exact: true }).click();
  const row = page.getByRole('group', { name: 'desk' });
  await expect(row).toContainText('Not connected');

  await actAs(employee);
  await page.goto(`/connections?server=desk&workspace=${ws.id}`);
  await row.getByRole('button', { name: 'Connect' }).click();
  await page.getByRole('link', { name: 'Cancel' }).click();
  await expect(page.getByText('"desk" gave no access (access_denied).')).toBeVisible();
  await page.getByRole('button', { name: 'Back to connected accounts' }).click();
  await row.getByRole('button', { name: 'Connect' }).click();
  await page.locator('[name=login]').fill('ann');
  await page.locator('[name=password]').fill('any');
  await page.getByRole('button', { name: 'Sign-in' }).click();
  await page.getByRole('button', { name: 'Continue' }).click();
  await expect(page.getByText('Your account at desk is connected.')).toBeVisible();
  await expectAccessible(page);

  await row.getByRole('button', { name: 'Disconnect' }).click();
  await page.getByRole('alertdialog').getByRole('button', { name: 'Disconnect' }).click();
  await expect(row).toContainText('Not connected');
  expect(await desk.accountOf(new Headers({ authorization: `Bearer ${desk.tokens[0]}` }))).toBeUndefined();
  desk.close();
});
