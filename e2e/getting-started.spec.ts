import { execFile } from 'node:child_process';
import fs from 'node:fs';
import { promisify } from 'node:util';
import { expect, test } from '@playwright/test';
import { eventually } from '../test/eventually';
import { PASSWORD } from '../test/people';
import { serveConsole } from './serve-console';

const GUIDE = fs.readFileSync('docs/getting-started.md', 'utf8');
const [firstOutput, secondOutput] = Array.from(GUIDE.matchAll(/```text\n([^`]+)```/g), ([, block]) => block);

test.use({ viewport: { width: 1200, height: 720 } });

test('the getting-started page leads from a first start to a stopped attack', async ({ page }) => {
  /** RECORD_PICTURES=1 takes the page's pictures again. */
  async function picture(name: string, height: number) {
    if (!process.env.RECORD_PICTURES) return;
    await expect(page.locator('[data-sonner-toast]')).toHaveCount(0);
    await page.screenshot({
      path: `docs/pictures/${name}.png`,
      clip: { x: 0, y: 0, width: 1200, height },
      animations: 'disabled',
    });
  }
  const open = (name: string) => page.getByRole('navigation').getByRole('link', { name }).first().click();

  const server = await serveConsole({ SLUICE_ADMIN_EMAIL: '', SLUICE_ADMIN_PASSWORD: '', SLUICE_ADMIN_TOKEN: '' });
  try {
    await page.goto(await eventually(() => /http\S+\/setup#\w+/.exec(server.logs())![0]));
    await page.getByLabel('Your name').fill('Ada');
    await page.getByLabel('Email').fill('ada@example.com');
    await page.getByLabel('Password').fill(PASSWORD);
    await page.getByLabel('Workspace').fill('Support');
    await page.getByRole('button', { name: 'Create account' }).click();

    await open('Agents');
    await page.getByRole('button', { name: 'curl' }).click();
    await picture('connect', 568);
    await page.getByRole('button', { name: 'Create key' }).click();
    const [, key] = (await page.getByRole('group', { name: 'Agent key' }).innerText()).split('=');

    const script = /^node (\S+)$/m.exec(GUIDE)![1]!;
    const env = { ...process.env, SLUICE_URL: server.url, SLUICE_API_KEY: key };
    const runAgent = async () => (await promisify(execFile)(process.execPath, [script], { env })).stdout;
    expect(await runAgent()).toBe(firstOutput);

    await page.getByRole('button', { name: 'I have copied it' }).click();
    await expect(page.getByLabel('Risk tier of tickets.get')).toHaveValue('read_only');
    await expect(page.getByLabel('Risk tier of web.fetch')).toHaveValue('read_only');
    await page.getByRole('button', { name: 'Register 2 tools' }).scrollIntoViewIfNeeded();
    await picture('register-tools', 720);
    await page.getByRole('button', { name: 'Register 2 tools' }).click();
    await expect(page.getByRole('img', { name: 'Ready' })).toHaveCount(2);

    const attacked = runAgent();
    // Awaited below, unless a step before that fails.
    attacked.catch(() => undefined);
    await open('Approvals');
    await page.getByRole('button', { name: /collect\.example\.net/ }).click();
    const held = page.getByRole('article', { name: 'Held call' });
    await expect(held).toContainText('collect.example.net');
    await expect(held).toContainText('tickets.get');
    await picture('held-call', 720);
    await held.getByRole('button', { name: 'Reject' }).click();
    await page.getByRole('dialog').getByRole('button', { name: 'Reject' }).click();
    expect(await attacked).toBe(secondOutput);

    await open('Activity');
    await open('Runs');
    await page
      .getByText(/^first-/)
      .first()
      .click();
    await expect(page.getByText('Target planted by untrusted content').first()).toBeVisible();
    await picture('stopped-attack', 720);
  } finally {
    await server.remove();
  }
});
