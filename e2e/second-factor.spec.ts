import { TOTP } from 'otpauth';
import { expect, expectAccessible, test } from './fixtures';

test('a member adds a second factor, which outlasts a forgotten password', async ({ page, ws, actAs }) => {
  const [admin, person] = await Promise.all([ws.newMember('admin'), ws.newMember('member')]);
  const press = (name: string) => page.getByRole('button', { name, exact: true }).click();
  const shown = async (pattern: RegExp) => pattern.exec(await page.getByText(pattern).innerText())![0];

  await actAs(person);
  await page.goto('/account');
  await press('Add second factor');
  await page.getByLabel('Current password').fill(person.password);
  await press('Continue');
  const secret = await shown(/[A-Z2-7]{32}/);
  await expectAccessible(page);
  await page.getByLabel('Code', { exact: true }).fill(new TOTP({ secret }).generate());
  await press('Turn on');
  const recoveryCode = await shown(/(\w{4}-){3}\w{4}\n/);

  await actAs(admin);
  await page.goto('/members');
  await press(`Actions for ${person.email}`);
  await page.getByRole('menuitem', { name: 'Reset password' }).click();
  const link = await shown(/http\S+reset-password#\S+/);

  await actAs(null);
  await page.goto(link);
  await page.getByLabel('Password').fill('an entirely new one');
  await press('Change password');
  await page.getByRole('link', { name: 'Sign in' }).click();
  await page.getByLabel('Email').fill(person.email);
  await page.getByLabel('Password').fill('an entirely new one');
  await press('Sign in');
  await page.getByLabel('Code').fill(recoveryCode.trim());
  await press('Sign in');
  await expect(page.getByRole('button', { name: /^Account: / })).toBeVisible();
});
