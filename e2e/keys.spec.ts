import { expect, expectAccessible, test } from './fixtures';

test('a new key outlasts a stray click and Back, its scopes are split, and rotation marks the old one', async ({
  page,
  ws,
}) => {
  const click = (name: string) => page.getByRole('button', { name, exact: true }).click();
  await page.goto('/firewall/connect');
  await page.getByRole('navigation').getByRole('link', { name: 'Keys' }).click();
  await click('New key');
  await page.getByLabel('Name', { exact: true }).fill('Billing');
  await page.getByLabel('Scopes').fill('tool:crm.read tool:Search the web  model:chat');
  await page.getByLabel('When the relay denies a call').selectOption('reply');
  await click('Create key');

  const secret = page.getByRole('group', { name: 'Agent key' });
  const key = await secret.innerText();
  await page.mouse.click(5, 5);
  await page.keyboard.press('Escape');
  await page.goBack();
  await expect(page).not.toHaveURL(/keys/);
  await expect(secret).toHaveText(key);
  await click('Done');
  const [made] = (await ws.ok.get('/keys')).items;
  expect(made).toMatchObject({ scopes: ['tool:crm.read', 'tool:Search the web', 'model:chat'], on_deny: 'reply' });

  await ws.ok.post(`/keys/${made.id}/rotate`);
  await page.goto('/keys');
  await expect(page.getByRole('row').filter({ hasText: 'Replaced' })).toHaveText([new RegExp(key.slice(-4))]);
});

test('a key is frozen from a picker or from its page, and every screen says so', async ({ page, ws }) => {
  await ws.ok.post('/firewall/tools', { tool_id: 'pay', risk_tier: 'financial' });
  const [billing, other] = [await ws.newAgent({ name: 'Billing' }), await ws.newAgent({ name: 'Other' })];
  const { approval } = await billing.evaluate('pay');
  const dialog = page.getByRole('dialog');
  async function confirmFreeze() {
    await dialog.getByLabel('Reason').fill('Leaked');
    await dialog.getByRole('button', { name: 'Freeze' }).click();
  }

  await page.goto('/firewall/emergency');
  await page.getByRole('button', { name: 'Freeze' }).click();
  await page.getByRole('menuitem', { name: 'A key' }).click();
  await dialog.getByLabel('Key', { exact: true }).selectOption({ label: `Billing (…${billing.key.slice(-4)})` });
  await confirmFreeze();
  const freezes = page.getByRole('table', { name: 'Freezes' });
  await expect(freezes).toContainText('Billing');
  await ws.ok.post('/firewall/freezes', { target: 'run', target_id: 'from-a-colleague' });
  await expect(freezes).toContainText('from-a-colleague');

  await page.goto(`/firewall/approvals?approval=${approval.id}`);
  await expect(page.getByRole('article', { name: 'Held call' })).toContainText('Its key is frozen');

  await page.goto('/keys');
  await expect(page.getByRole('row', { name: /Billing/ })).toContainText('Frozen');
  await page.getByRole('cell', { name: 'Other' }).click();
  await dialog.getByRole('button', { name: 'Freeze' }).click();
  await confirmFreeze();
  await expect(dialog).toContainText('This key is frozen. Leaked');
  await expectAccessible(page);
  expect((await other.evaluate('pay')).reason_code).toBe('frozen');
});

test('several observing keys are enforced at once', async ({ page, ws }) => {
  const observer = (name) => ws.newAgent({ name, mode: 'observe', scopes: ['tool:*'] });
  const [orders, wiki] = [await observer('Orders'), await observer('Wiki'), await observer('Idle')];
  await Promise.all([orders.evaluate('get_order'), wiki.evaluate('get_page'), wiki.evaluate('get_salary')]);

  await page.goto('/keys?view=observing');
  await page.getByRole('button', { name: 'Enforce keys' }).click();
  await page.getByLabel('Include get_salary').uncheck();
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Enforce 2 keys' }).click();
  await expect(page.getByText('1 key is in observe mode')).toBeVisible();
  expect((await ws.ok.get('/keys?mode=enforce')).items).toMatchObject([
    { scopes: ['tool:get_page'] },
    { scopes: ['tool:get_order'] },
  ]);
  expect((await orders.evaluate('get_order')).verdict).toBe('allow');
});
