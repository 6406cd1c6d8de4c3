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
