import { expect, expectAccessible, test } from './fixtures';

test('an Owner deletes a workspace by typing its name, and lands in another', async ({ page, ws }) => {
  const { name } = await ws.ok.get('');
  await page.goto('/settings');
  await page.getByRole('button', { name: 'Delete workspace' }).click();
  const dialog = page.getByRole('alertdialog');
  await dialog.getByRole('textbox').fill(name.slice(0, -1));
  await expect(dialog.getByRole('button', { name: 'Delete for good' })).toBeDisabled();
  await expectAccessible(page);
  await dialog.getByRole('textbox').fill(name);
  await page.keyboard.press('Enter');
  await expect(page.getByRole('heading', { level: 1, name: 'Overview' })).toBeVisible();
  expect((await ws.get('')).status).toBe(401);
});
