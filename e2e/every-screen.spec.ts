import { readdirSync } from 'node:fs';
import path from 'node:path';
import type { Page } from '@playwright/test';
import { httpClient } from '../test/http-client';
import { createWorkspace } from '../test/workspace';
import { expect, expectAccessible, test } from './fixtures';

/** Read from the folder, so that a new page is checked without being listed here. */
const routes = readdirSync('app/(console)', { recursive: true, encoding: 'utf8' })
  .filter((file) => path.basename(file) === 'page.tsx')
  .map((file) => `/${path.dirname(file).replaceAll(path.sep, '/')}`)
  .sort();

/** For a page with an id in its address: the list whose first item it opens. */
const lists: Record<string, string> = {
  '/firewall/runs/[runId]': '/firewall/runs?has=chains',
  '/firewall/rules/[id]': '/firewall/rules',
  '/firewall/policies/[id]': '/firewall/policies',
  '/firewall/mcp-servers/[id]': '/firewall/mcp_servers',
};

let demo: { id: string; token: string };

test.beforeAll(async () => {
  demo = await (await createWorkspace(process.env.E2E_URL!)).ok.post('/demo');
});

async function addressOf(route: string) {
  if (!route.includes('[')) return route;
  const { items } = await httpClient(process.env.E2E_URL!, demo.token, '/api/workspace').ok.get(lists[route]!);
  return route.replace(/\[\w+\]/, encodeURIComponent(items[0].id));
}

async function expectSound(page: Page) {
  await expect(page.getByRole('heading', { level: 1 })).toBeVisible();
  await expect(page.getByRole('status', { name: 'Loading' })).toHaveCount(0);
  await expect(page.getByText(/could not be (loaded|shown)|Not found/)).toHaveCount(0);
  await expectAccessible(page);
  expect(
    await page.evaluate(() => document.documentElement.scrollWidth - innerWidth),
    'sideways overflow',
  ).toBeLessThanOrEqual(0);
}

for (const route of routes) {
  test(`${route} is accessible on a desktop in light and a phone in dark`, async ({ page }) => {
    await page.goto(`${await addressOf(route)}?workspace=${demo.id}`);
    await expectSound(page);
    await page.setViewportSize({ width: 390, height: 844 });
    await page.emulateMedia({ colorScheme: 'dark' });
    await page.reload();
    await expectSound(page);
  });
}

test('every place in the navigation is a page', async ({ page }) => {
  await page.goto('/firewall');
  const links = page.getByRole('navigation', { name: 'Main' }).getByRole('link');
  await expect(links.first()).toBeVisible();
  expect(routes).toEqual(
    expect.arrayContaining(await links.evaluateAll((all) => all.map((link) => link.getAttribute('href')))),
  );
});

test('"Load a demo" opens a separate workspace, and the switcher leads back', async ({ page, ws }) => {
  const { name } = await ws.ok.get('/api/workspace');
  await page.goto('/firewall');
  await page.getByRole('button', { name: 'Load a demo' }).click();
  await expect(page.getByRole('heading', { name: 'Verdicts over time' })).toBeVisible({ timeout: 120_000 });
  await page.getByRole('button', { name: /^Workspace: Demo/ }).click();
  await page.getByRole('menuitemradio', { name }).click();
  await expect(page.getByRole('heading', { name: 'Block your first call' })).toBeVisible();
});
