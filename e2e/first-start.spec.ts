import { expect, test } from '@playwright/test';
import { eventually } from '../test/eventually';
import { PASSWORD } from '../test/people';
import { serveConsole } from './serve-console';

test('the link printed at first start leads to a working console', async ({ page }) => {
  const server = await serveConsole({ SLUICE_ADMIN_EMAIL: '', SLUICE_ADMIN_PASSWORD: '', SLUICE_ADMIN_TOKEN: '' });
  try {
    await page.goto(server.url);
    await expect(page.getByRole('heading', { name: 'Open the set-up link' })).toBeVisible();

    const link = await eventually(() => /http\S+\/setup#\w+/.exec(server.logs())![0]);
    await page.goto(link);
    await page.getByLabel('Your name').fill('First owner');
    await page.getByLabel('Email').fill('first@example.com');
    await page.getByLabel('Password').fill(PASSWORD);
    await page.getByLabel('Workspace').fill('Production');
    await page.getByRole('button', { name: 'Create account' }).click();
    await expect(page.getByRole('button', { name: 'Workspace: Production' })).toBeVisible();

    await page.goto(link);
    await expect(page.getByRole('heading', { name: 'Sluice is already set up' })).toBeVisible();
  } finally {
    await server.remove();
  }
});
