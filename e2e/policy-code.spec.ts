import { expect, expectAccessible, test } from './fixtures';

test('a policy file is imported, shown as a diff and applied', async ({ page, ws }) => {
  await page.goto('/firewall/policies/code');
  await expect(page.getByLabel('Policy file')).toHaveValue(/provenance: \{\}/);

  await page.getByLabel('Policy file').fill('tools:\n  - tool_id: a\n    risk: high');
  await page.getByRole('button', { name: 'Preview changes' }).click();
  await expect(page.getByText('line 3, tools[0].risk')).toBeVisible();

  await page.locator('input[type=file]').setInputFiles('docs/examples/sluice.yaml');
  await expect(page.getByText('3 tests passed.')).toBeVisible();
  await expect(page.getByRole('group', { name: 'Changes to crm.read' })).toContainText('risk_tier: read_only');
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Apply 7 changes' }).click();
  await expect(page.getByText('Policy file applied')).toBeVisible();
  expect((await ws.ok.get('/firewall/tools')).items).toHaveLength(3);
});
