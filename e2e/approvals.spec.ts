import { links } from '@/lib/client/links';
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
  const to = page.getByRole('textbox', { name: 'to', exact: true });
  await to.fill('an-address-that-is-too-long-for-one-line@example.org');
  expect(await to.evaluate((field) => field.scrollHeight - field.clientHeight), 'pixels out of sight').toBe(0);
  await to.fill('ann@example.org');
  await expect(page.getByRole('group', { name: 'Changes to the arguments' })).toContainText('ann@example.org');
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Approve the edited call' }).click();
  await expect(call).toContainText('The agent has not run it yet.');

  const redeemed = await agent.evaluate('email.send', MAIL, { run_id: 'refund', approval_id: approval.id });
  expect(redeemed).toMatchObject({
    allowed: true,
    arguments: { ...MAIL, to: 'ann@example.org', api_key: '[REDACTED]' },
  });
  await expect(call).toContainText('No result has been reported.');
  await agent.ok.post('/results', { decision_id: redeemed.decision_id, output: 'Sent.' });
  await expect(call).toContainText('Approved and run');
});

test('the inbox and the trace say what became of a call', async ({ page, ws }) => {
  const agent = await ws.newAgent();
  const decide = (id: string, decision: string) => ws.ok.post(`/firewall/approvals/${id}/decision`, { decision });
  const send = (subject: string, more = {}) => agent.evaluate('email.send', { subject }, { run_id: 'mail', ...more });
  const hook = (hook_event_name: string) =>
    agent.ok.post('/hooks/claude-code', {
      hook_event_name,
      session_id: 'mail',
      tool_name: 'email.send',
      tool_input: { subject: 'Asked' },
    });

  const approval_id = (await send('Failed')).approval.id;
  await decide(approval_id, 'approve');
  const { decision_id } = await send('Failed', { approval_id });
  await agent.ok.post('/results', { decision_id, error: 'The mailbox is full.' });
  await hook('PreToolUse');
  const [{ approval: asked }] = (await ws.ok.get('/firewall/events?type=decision&verdict=pending_approval')).items;
  expect(asked.id).not.toBe(approval_id);
  await decide(asked.id, 'reject');
  await hook('PostToolUse');
  const bypassed = (await send('Bypassed')).approval.id;
  await ws.ok.post('/firewall/break_glass', { reason: 'Approvers are unreachable' });
  await send('Bypassed');

  const call = page.getByRole('article', { name: 'Held call' });
  for (const [id, words] of [
    [approval_id, /Approved, but failed.*The mailbox is full/],
    [bypassed, /Bypassed.*break glass was on/],
    [asked.id, /Ran anyway.*Rejected by/],
  ]) {
    await page.goto(links.approval(id));
    await expect(call).toContainText(words);
  }
  await expectAccessible(page);
  await page.goto(links.run('mail'));
  await expect(page.getByText(/Rejected by .*, but ran anyway/)).toBeVisible();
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
  await page.getByRole('textbox', { name: 'Comment' }).fill('Not this week.');
  await page.keyboard.press('Enter');
  await expect(rows).toHaveCount(1);
  expect(await agent.ok.get(`/approvals/${first}`)).toMatchObject({ state: 'rejected', comment: 'Not this week.' });
});

test('whoever decides too late is told who was quicker', async ({ page, ws }) => {
  const [agent, { email }] = await Promise.all([ws.newAgent(), ws.ok.get('').then(({ you }) => you)]);
  const send = async (subject: string) => (await agent.evaluate('email.send', { subject })).approval.id;
  const [bulk, edited, rejected] = [await send('Bulk'), await send('Edited'), await send('Rejected')];
  const approve = (id: string) => ws.ok.post(`/firewall/approvals/${id}/decision`, { decision: 'approve' });
  const [form, notice] = [page.getByRole('dialog'), page.getByRole('alertdialog')];
  const press = (name: string | RegExp, within = page.getByRole('main')) =>
    within.getByRole('button', { name, exact: true }).click();

  await page.goto(links.approval(rejected));
  await press('Reject');
  // The other approver wins while the request is on its way.
  await page.route('**/decision', (route) => approve(rejected).then(() => route.continue()));
  await press('Reject', form);
  await expect(notice).toContainText(new RegExp(`Your rejection did not apply.*Approved by ${email}`));
  await page.keyboard.press('Escape');

  await press(/Edited/);
  await expect(page.getByRole('article')).toContainText('Edited');
  await press('Edit');
  await approve(edited);
  await expect(notice).toContainText(new RegExp(`Your edit did not apply.*Approved by ${email}`));
  await page.keyboard.press('Escape');

  await page.getByRole('checkbox', { name: 'Select all' }).click();
  await press('Reject selected');
  await approve(bulk);
  await press('Reject', form);
  await expect(notice).toContainText(`already approved by ${email}. Your decision did not apply.`);
});
