import { expect, expectAccessible, test } from './fixtures';

test('the editor shows what an unsaved rule would have done', async ({ page, ws }) => {
  await ws.allowUnknownTools();
  const agent = await ws.newAgent();
  await agent.evaluate('crm.read', {}, { run_id: 'monthly-report' });
  await agent.evaluate('report.export', {}, { run_id: 'monthly-report' });

  const draft = { label: 'Hold exports', verdict: 'pending_approval', tool_name_glob: '*.export' };
  await page.goto(`/firewall/rules/new?${new URLSearchParams({ draft: JSON.stringify(draft) })}`);
  await page.getByRole('button', { name: 'Run backtest' }).click();
  await expect(page.getByRole('list', { name: 'Changed verdicts' })).toContainText('1 call');
  await expect(page.getByRole('table', { name: 'Changes by tool' })).toContainText('report.export');
  await expect(page.getByRole('link', { name: 'monthly-report' })).toHaveAttribute('href', /runs\/monthly-report/);
  await expectAccessible(page);
});

test('a saved rule shows what it matched, also where a tier already held the call', async ({ page, ws }) => {
  await ws.ok.post('/firewall/tools', { tool_id: 'pay', risk_tier: 'financial' });
  const agent = await ws.newAgent();
  await agent.evaluate('pay', {}, { run_id: 'payday' });
  await agent.evaluate('unregistered');
  const rule = await ws.ok.post('/firewall/rules', {
    label: 'Pay',
    verdict: 'pending_approval',
    tool_name_glob: 'pay',
  });
  await ws.allowUnknownTools();
  await page.goto(`/firewall/rules/${rule.id}`);
  await page.getByRole('button', { name: 'Run backtest' }).click();
  await expect(page.getByRole('heading', { name: '1 match with the same verdict either way' })).toBeVisible();
  await expect(page.getByRole('link', { name: 'payday' })).toBeVisible();
  await expect(page.getByText('No verdict changes.')).toBeVisible();
});
