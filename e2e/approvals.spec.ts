import { expect, expectAccessible, test } from './fixtures';

const MAIL = { to: 'everyone@example.org', subject: 'Your refund', api_key: 'not-for-approvers' };

test.beforeEach(({ ws }) =>
  ws.ok.post('/firewall/tools', {
    tool_id: 'email.send',
    risk_tier: 'external_communication',
    rollback_owner: 'support-on-call',
  }),
);

test('a Member who approves edits a held email on a phone, and only the edit runs', async ({ page, ws, actAs }) => {
  const agent = await ws.newAgent();
  await page.setViewportSize({ width: 390, height: 800 });
  await actAs(await ws.newMember('member', { can_approve: true }));
  await page.goto('/firewall/approvals');
  await expect(page.getByText('Nothing is waiting')).toBeVisible();

  const { approval } = await agent.evaluate('email.send', MAIL, { run_id: 'refund' });
  await page.getByRole('button', { name: /^Run email\.send/ }).click();
  const call = page.getByRole('article', { name: 'Held call' });
  await expect(call).toContainText('support-on-call');
  await expect(page.getByRole('banner').getByRole('link', { name: '1 waiting' })).toBeVisible();
  await expect(call).not.toContainText(MAIL.api_key);
  await expectAccessible(page);

  await call.getByRole('button', { name: 'Edit' }).click();
  await page.getByRole('textbox', { name: 'to', exact: true }).fill('ann@example.org');
  await expect(page.getByRole('group', { name: 'Changes to the arguments' })).toContainText('ann@example.org');
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Approve the edited call' }).click();
  await expect(call).toContainText('The agent has not run it yet.');

  const redeemed = await agent.evaluate('email.send', MAIL, { run_id: 'refund', approval_id: approval.id });
  expect(redeemed).toMatchObject({
    allowed: true,
    arguments: { ...MAIL, to: 'ann@example.org', api_key: '[REDACTED]' },
  });
  await expect(call).toContainText('Approved and run');
});

test('the inbox works by keyboard, and neither arrivals nor decisions move the selection', async ({ page, ws }) => {
  const agent = await ws.newAgent();
  const send = async (subject: string) => (await agent.evaluate('email.send', { subject })).approval.id;
  const [first, second] = [await send('First'), await send('Second')];
  await page.goto('/firewall/approvals');
  const rows = page.getByRole('list', { name: 'Approvals' }).getByRole('listitem');
  const call = page.getByRole('article', { name: 'Held call' });
  await expect(rows).toHaveCount(2);
  await page.keyboard.press('j');
  await expect(call).toContainText('Second');

  await send('Third');
  await expect(rows).toHaveCount(3);
  await page.keyboard.press('a');
  await expect(page.getByRole('dialog')).toContainText('Second');
  await page.keyboard.press('Enter');
  await expect(call).toContainText('Approved by');
  await expect(call).toContainText('Second');
  expect((await agent.ok.get(`/approvals/${second}`)).state).toBe('approved');

  await page.getByRole('checkbox', { name: 'Select all' }).click();
  await page.getByRole('button', { name: 'Reject selected' }).click();
  await page.getByRole('alertdialog').getByRole('button', { name: 'Reject' }).click();
  await expect(rows).toHaveCount(1);
  expect((await agent.ok.get(`/approvals/${first}`)).state).toBe('rejected');
});
