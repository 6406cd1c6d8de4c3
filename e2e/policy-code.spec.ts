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

test('a rule that may never match is pointed out in the plan, and then among the rules', async ({ page }) => {
  const rule = '{ label: No posts, verdict: deny, tool_name_glob: chat.psot }';
  const warning = page.getByText('chat.psot matches no registered tool.');
  await page.goto('/firewall/policies/code');
  await page
    .getByLabel('Policy file')
    .fill(`tools: [{ tool_id: chat.post }]\npolicies: [{ name: Chat, rules: [${rule}] }]`);
  await page.getByRole('button', { name: 'Preview changes' }).click();
  await expect(warning).toBeVisible();
  await page.getByRole('button', { name: 'Apply 3 changes' }).click();
  await expect(page.getByText('Policy file applied')).toBeVisible();
  await page.goto('/firewall/rules');
  await expect(warning).toBeVisible();
});

test('one changed number is one changed line, and text that is out of date says so', async ({ page, ws }) => {
  await page.goto('/firewall/policies/code');
  const file = page.getByLabel('Policy file');
  await file.fill((await file.inputValue()).replace('min_count: 50', 'min_count: 40'));
  await page.getByRole('button', { name: 'Preview changes' }).click();
  const changedLines = page.getByRole('group', { name: /^Changes to/ }).getByText(/^[+-]$/);
  await expect(changedLines).toHaveText(['-', '+']);
  await page.getByRole('button', { name: 'Apply 1 change' }).click();
  await expect(page.getByText('Policy file applied')).toBeVisible();
  await page.getByRole('button', { name: 'Preview changes' }).click();
  await expect(page.getByText('The workspace already matches this file.')).toBeVisible();
  await expect(page.getByText('This text is out of date')).toBeHidden();

  await ws.ok.post('/firewall/rules', { label: 'From elsewhere', verdict: 'audit' });
  await page.getByRole('button', { name: 'Preview changes' }).click();
  await expect(page.getByText('This text is out of date')).toBeVisible();
  await page.getByRole('button', { name: 'Load the latest' }).click();
  await expect(file).toHaveValue(/From elsewhere/);
});
