import { randomUUID } from 'node:crypto';
import { PASSWORD } from '../test/people';
import { agentClient } from '../test/workspace';
import { expect, expectAccessible, test } from './fixtures';

test('a key is made from a template, observed, enforced, rotated and revoked', async ({ page, ws }) => {
  await ws.allowUnknownTools();
  const click = (name: string) => page.getByRole('button', { name, exact: true }).click();
  async function takeKey() {
    const key = await page.getByRole('group', { name: 'Agent key' }).innerText();
    await click('Done');
    return agentClient(ws.url, key);
  }

  await page.goto('/keys');
  await click('New key');
  await page.getByLabel('Template').selectOption('Support bot');
  await page.getByLabel('Name', { exact: true }).fill('Help desk');
  await page.getByLabel('Mode', { exact: true }).selectOption('observe');
  await expectAccessible(page);
  await click('Create key');
  const first = await takeKey();
  expect(await first.evaluate('billing.refund')).toMatchObject({ allowed: true, shadow_verdict: 'deny' });

  await expect(page.getByText('1 key is in observe mode')).toBeVisible();
  await page.getByRole('cell', { name: 'Help desk' }).click();
  await click('Start enforcing');
  await expect(page.getByText('1 key is in observe mode')).toBeHidden();
  expect((await first.evaluate('billing.refund')).verdict).toBe('deny');

  await click('Edit');
  await page.getByLabel('Tenant').fill('north');
  await click('Save key');
  await click('Rotate');
  await page.getByLabel('The old key keeps working').selectOption('0');
  await click('Rotate key');
  const second = await takeKey();
  expect((await first.post('/evaluate', { tool_name: 'crm.read' })).status).toBe(401);
  expect((await second.evaluate('crm.read')).verdict).toBe('allow');

  await expect(page.getByRole('cell', { name: 'Help desk' })).toHaveCount(1);
  await page.getByRole('cell', { name: 'north' }).click();
  await click('Revoke');
  await click('Revoke key');
  await expect(page.getByText('Key revoked')).toBeVisible();
  expect((await second.post('/evaluate', { tool_name: 'crm.read' })).status).toBe(401);
});

test('an invited person joins, is held to their role, signs out and comes back to the page they wanted', async ({
  page,
  ws,
  actAs,
}) => {
  const email = `${randomUUID()}@example.com`;
  await page.goto('/members');
  await page.getByRole('button', { name: 'Invite', exact: true }).click();
  await page.getByLabel('Email').fill(email);
  await page.getByRole('checkbox', { name: 'Approver' }).check();
  await page.getByRole('button', { name: 'Create invitation' }).click();
  const link = await page.getByRole('group', { name: 'Invitation link' }).innerText();

  await actAs(null);
  await page.goto(link);
  await page.getByLabel('Your name').fill('Finance lead');
  await page.getByLabel('Password').fill(PASSWORD);
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Create account' }).click();
  await page.getByRole('link', { name: 'Settings', exact: true }).click();
  await page.getByRole('link', { name: 'Members', exact: true }).click();
  await expect(page.getByRole('button', { name: 'Invite', exact: true })).toHaveAccessibleDescription(/Admin role/);
  expect((await ws.ok.get('/members')).items[1]).toMatchObject({
    email,
    status: 'active',
    role: 'member',
    can_approve: true,
  });

  await page.getByRole('button', { name: 'Account: Finance lead' }).click();
  await page.getByRole('menuitem', { name: 'Sign out' }).click();
  await page.waitForURL(/sign-in/);
  await page.goto('/settings');
  await page.getByLabel('Email').fill(email);
  await page.getByLabel('Password').fill('not the password');
  await page.getByRole('button', { name: 'Sign in' }).click();
  await expect(page.getByText('The email or password is wrong.')).toBeVisible();
  await page.getByLabel('Password').fill(PASSWORD);
  await page.getByRole('button', { name: 'Sign in' }).click();
  await expect(page.getByLabel('Unknown tools')).toBeDisabled();
});

test('someone with an account accepts a second workspace and switches between the two', async ({ page, ws, actAs }) => {
  const person = await ws.newMember('member');
  const second = await ws.ok.post('/workspaces', { name: 'Second workspace' });
  const { invitation_url } = await ws.ok.post(
    '/members',
    { email: person.email },
    { authorization: `Bearer ${second.token}` },
  );
  await actAs(person);
  await page.goto(invitation_url);
  await page.getByRole('button', { name: 'Accept invitation' }).click();
  await page.getByRole('button', { name: 'Workspace: Second workspace' }).click();
  await page.getByRole('menuitemradio', { name: /^Test-/ }).click();
  await expect(page.getByRole('button', { name: /^Workspace: Test-/ })).toBeVisible();
});

test('weakening a setting asks first, and the audit log shows the difference', async ({ page }) => {
  await page.goto('/settings');
  await page.getByLabel('Unknown tools').selectOption('allow');
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Save settings' }).click();
  await page.getByRole('button', { name: 'Save anyway' }).click();
  await expect(page.getByText('Settings saved')).toBeVisible();

  await page.goto('/audit?weakens=true');
  await page.getByRole('cell', { name: 'Update Firewall settings' }).click();
  await expect(page.getByRole('group', { name: 'What changed' })).toContainText(
    /-\s+"unknown_tools": "deny".*\+\s+"unknown_tools": "allow"/,
  );
  await expectAccessible(page);
});

test('a token made under Account is revoked from the access review', async ({ page, ws }) => {
  await page.goto('/account');
  await page.getByRole('button', { name: 'New token' }).click();
  await page.getByLabel('Name', { exact: true }).fill('Nightly job');
  await page.getByRole('button', { name: 'Create token' }).click();
  const authorization = `Bearer ${await page.getByRole('group', { name: 'Access token', exact: true }).innerText()}`;
  expect((await ws.get('/members', { authorization })).status).toBe(200);

  await page.goto('/access-review');
  const download = page.waitForEvent('download');
  await page.getByRole('button', { name: 'Export CSV' }).click();
  expect((await download).suggestedFilename()).toMatch(/^access-review-.*\.csv$/);
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Revoke Nightly job' }).click();
  await page.getByRole('button', { name: 'Revoke token' }).click();
  await expect(page.getByText('Token revoked')).toBeVisible();
  expect((await ws.get('/members', { authorization })).status).toBe(401);
});

test('the API reference finds a route and shows its fields, under a strict content policy', async ({ page }) => {
  const response = await page.goto('/api-reference');
  expect(response!.headers()['content-security-policy']).toMatch(/script-src 'nonce-[^;]*'strict-dynamic'/);
  await page.getByLabel('Search the API').fill('keys rotate');
  await page.getByRole('button', { name: /\/keys\/\{id\}\/rotate/ }).click();
  await expect(page.getByText('overlap_seconds')).toBeVisible();
  await expect(page.getByText('Needs an access token with the Admin role or higher.')).toBeVisible();
  await expectAccessible(page);
});

test('approving is chosen when a token is made, and the access review shows it', async ({ page }) => {
  await page.goto('/account');
  await page.getByRole('button', { name: 'New token' }).click();
  await page.getByLabel('Name', { exact: true }).fill('Chat bot');
  await expect(page.getByLabel('Can approve')).toBeDisabled();
  await page.getByRole('dialog').getByLabel('Role').selectOption('member');
  await expect(page.getByLabel('Can approve')).not.toBeChecked();
  await page.getByLabel('Can approve').check();
  await page.getByRole('button', { name: 'Create token' }).click();
  await expect(page.getByRole('group', { name: 'Access token', exact: true })).toBeVisible();
  await page.goto('/access-review');
  await expect(page.getByRole('row', { name: /Chat bot/ })).toContainText('MemberApprover');
});

test('the audit log is given a retention of its own', async ({ page, ws }) => {
  await page.goto('/settings');
  await page.getByLabel('Days to keep decisions').fill('30');
  await page.getByLabel('Days to keep the audit log').fill('400');
  await page.getByRole('button', { name: 'Save settings' }).click();
  await expect(page.getByText('Older records of who changed what')).toBeVisible();
  await page.getByRole('button', { name: 'Save anyway' }).click();
  await expect(page.getByText('Settings saved')).toBeVisible();
  expect(await ws.ok.get('/firewall/settings')).toMatchObject({ event_retention_days: 30, audit_retention_days: 400 });
});
