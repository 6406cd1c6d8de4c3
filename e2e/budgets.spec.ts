import { expect, expectAccessible, test } from './fixtures';

test("Budgets and the rule show each user's use against the limit", async ({ page, ws }) => {
  await ws.allowUnknownTools();
  const rate_limit = { max_calls: 5, window_seconds: 3600, per: 'user' };
  await ws.ok.post('/firewall/rules', { label: 'Five an hour', verdict: 'deny', rate_limit });
  const calls = [...Array(2).fill('al'), ...Array(6).fill('bo')].map((user_id) => ({ tool_name: 'search', user_id }));
  await (await ws.newAgent()).ok.post('/evaluate/batch', { calls });
  const rows = page.getByRole('list', { name: 'Use against the limit' }).getByRole('listitem');
  const expected = [/User bo5 of 5 callsNone left · refills in \d+m/, /User al2 of 5 calls3 left/];

  await page.goto('/firewall/budgets');
  await expect(rows).toHaveText(expected);
  await page.getByRole('radio', { name: 'Users' }).click();
  await expect(page.getByRole('table', { name: 'Cost by user' }).getByRole('link')).toHaveText(['bo', 'al']);
  await page.getByRole('link', { name: 'Five an hour' }).click();
  await expect(page.getByRole('heading', { name: 'Five an hour' })).toBeVisible();
  await expect(rows).toHaveText(expected);
  await expectAccessible(page);
});
