import { HOLD, payBill, PLANTING, registerBilling, RELEASE, REQUEST } from '../test/billing';
import { startMockProvider } from '../test/mock-provider/server';
import { expect, expectAccessible, test } from './fixtures';

test('the inbox offers a reviewer, and then shows its opinions beside what the user asked for', async ({
  page,
  ws,
}) => {
  const opinions = [HOLD, RELEASE];
  const provider = await startMockProvider(() => opinions.shift()!);
  try {
    await ws.ok.post('/providers', {
      name: 'Mock',
      protocol: 'openai',
      base_url: `${provider.url}/v1`,
      models: ['judge'],
    });
    await registerBilling(ws);
    const agent = await ws.newAgent();
    for (const run of 'abcde') await payBill(agent, run);

    await page.goto('/firewall/approvals');
    await page.getByRole('link', { name: 'Choose a reviewer' }).click();
    await page.getByLabel('Reviewer’s mode').selectOption({ label: 'Release calls' });
    await page.getByLabel('Model', { exact: true }).fill('unheard-of');
    for (const mend of [true, false]) {
      await page.getByRole('button', { name: 'Save reviewer' }).click();
      await page.getByRole('button', { name: 'Save anyway' }).click();
      await expect(page.getByText(mend ? '“Model” is not served by any provider' : 'Settings saved')).toBeVisible();
      if (mend) await page.getByLabel('Model', { exact: true }).fill('judge');
    }

    const refused = await payBill(agent, 'refused');
    await page.goto(`/firewall/approvals?approval=${refused.approval.id}`);
    const call = page.getByRole('article', { name: 'Held call' });
    for (const text of ['The reviewer would not release it', 'Nobody asked for this.', REQUEST, PLANTING])
      await expect(call).toContainText(text);
    await ws.ok.post(`/firewall/approvals/${refused.approval.id}/decision`, { decision: 'reject' });
    await page.reload();
    await expect(page.getByText('People agreed with it on 1 of 1')).toBeVisible();
    await expectAccessible(page);

    const released = await payBill(agent, 'released');
    await agent.ok.get(`/approvals/${released.approval.id}?wait=30`);
    await page.goto('/firewall/runs/released');
    await expect(page.getByText(`The user wrote: “${REQUEST}”`)).toBeVisible();
    await page.getByRole('button', { name: /The reviewer released pay/ }).click();
    await expect(page.getByRole('region', { name: 'Event details' })).toContainText('The user asked for this payment.');
    await expectAccessible(page);
    await page.goto('/settings');
    await expect(page.getByText('1 of 1 rulings')).toBeVisible();
    await expectAccessible(page);
  } finally {
    provider.close();
  }
});
