import { SIEM_TOKEN, startMockSiem } from '../test/mock-siem';
import { expect, expectAccessible, test } from './fixtures';

test('an Admin adds a stream, sees why it fails, mends its token and tests it', async ({ page, ws }) => {
  const siem = await startMockSiem();
  await page.goto('/streams');
  await page.getByRole('button', { name: 'Add stream' }).click();
  await page.getByLabel('Name', { exact: true }).fill('Splunk');
  await page.getByLabel('URL', { exact: true }).fill(siem.url);
  await page.getByLabel('Token', { exact: true }).fill('wrong');
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Save' }).click();
  const row = page.getByRole('listitem', { name: 'Splunk' });
  await expect(row).toContainText('HTTP 403. Check the token');
  await expect(row).toContainText('1 entry');

  await row.getByRole('button', { name: 'Actions for Splunk' }).click();
  await page.getByRole('menuitem', { name: 'Edit' }).click();
  await page.getByLabel('Token', { exact: true }).fill(SIEM_TOKEN);
  await page.getByRole('button', { name: 'Save' }).click();
  await row.getByRole('button', { name: 'Test', exact: true }).click();
  await expect(page.getByText('The receiver accepted a test event.')).toBeVisible();
  await expect(row.getByText('On', { exact: true })).toBeVisible();

  // An event's link opens it.
  const { decision_id } = await (await ws.newAgent()).evaluate('crm.wipe');
  const { pathname, search } = new URL((await siem.received(decision_id)).url);
  await page.goto(pathname + search);
  await expect(page.getByRole('dialog')).toContainText('crm.wipe');
  siem.close();
});
