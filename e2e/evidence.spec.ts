import { readFile } from 'node:fs/promises';
import { expect, expectAccessible, test } from './fixtures';

test('a run is exported and frozen from its trace, thawed, and the log verifies', async ({ page, ws }) => {
  await ws.allowUnknownTools();
  const agent = await ws.newAgent();
  const call = () => agent.evaluate('crm.read', { id: 7 }, { run_id: 'suspect' });
  const { decision_id } = await call();

  await page.goto('/firewall/runs/suspect');
  const downloading = page.waitForEvent('download');
  await page.getByRole('button', { name: 'Export evidence' }).click();
  expect(await readFile(await (await downloading).path(), 'utf8')).toContain(decision_id);

  await page.getByRole('button', { name: 'Freeze' }).click();
  await page.getByRole('menuitem', { name: 'This run' }).click();
  await page.getByLabel('Reason').fill('Reading too much');
  await page.getByRole('dialog').getByRole('button', { name: 'Freeze' }).click();
  await expect(page.getByText('1 freeze is in force.')).toBeVisible();
  expect((await call()).reason_code).toBe('frozen');

  await expect(page.getByText('This run is frozen. Reading too much')).toBeVisible();
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Freeze' }).click();
  await expect(page.getByRole('menuitem')).toHaveText([/^Its key/]);
  await page.keyboard.press('Escape');

  await page.getByRole('link', { name: 'Review', exact: true }).click();
  await expect(page.getByRole('cell', { name: 'Reading too much' })).toBeVisible();
  await page.goBack();
  await expect(page.getByText('This run is frozen.')).toBeVisible();
  await page.getByRole('button', { name: 'Thaw' }).click();
  await page.getByRole('alertdialog').getByRole('button', { name: 'Thaw' }).click();
  await expect(page.getByText('This run is frozen.')).toBeHidden();
  expect((await call()).allowed).toBe(true);

  await page.getByRole('link', { name: 'Compliance' }).click();
  await page.getByRole('link', { name: 'Evidence' }).click();
  await page.getByRole('button', { name: 'Verify the log' }).click();
  await expect(page.getByText('The log is intact')).toBeVisible();
  const [signedLog] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('button', { name: 'Signed log' }).click(),
  ]);
  await expect(page.getByText(`sluice audit verify ${signedLog.suggestedFilename()}`)).toBeVisible();
});

test('a mistyped tool is not frozen, unless that is asked for in advance', async ({ page, ws }) => {
  await ws.ok.post('/firewall/tools', { tool_id: 'pay.send' });
  await page.goto('/firewall/emergency');
  await page.getByRole('button', { name: 'Freeze' }).click();
  await page.getByRole('menuitem', { name: /tool/i }).click();
  const dialog = page.getByRole('dialog');
  await dialog.getByLabel('Tool', { exact: true }).fill('pay.sned');
  await dialog.getByLabel('Reason').fill('Incident');
  await dialog.getByRole('button', { name: 'Freeze' }).click();
  await expect(dialog).toContainText('Did you mean pay.send?');
  await dialog.getByLabel('In advance').check();
  await dialog.getByRole('button', { name: 'Freeze' }).click();
  await expect(page.getByRole('table', { name: 'Freezes' })).toContainText('pay.sned');
});

test('the audit log finds a removed member, a date and an export, whose file names its period', async ({
  page,
  ws,
}) => {
  const admin = await ws.newMember('admin');
  await admin.ok.post('/keys', { name: 'Left behind' });
  const { id } = (await ws.ok.get('/members')).items.find(({ email }) => email === admin.email);
  await ws.ok.delete(`/members/${id}`);
  const download = async (name: string) =>
    (await Promise.all([page.waitForEvent('download'), page.getByRole('button', { name }).click()]))[0];
  const pastDay = 'from=2026-03-01T00:00:00.000Z&to=2026-03-01T12:00:00.000Z';

  await page.goto(`/firewall/evidence?${pastDay}`);
  const log = await download('Signed log');
  expect(log.suggestedFilename()).toMatch(/^sluice-log-2026-03-01T000000Z-to-2026-03-01T12/);
  await expect(page.getByText(`sluice audit verify ${log.suggestedFilename()}`)).toBeVisible();

  await page.goto(`/audit?${pastDay}`);
  await page.getByRole('button', { name: 'Clear filters' }).click();
  const table = page.getByRole('table');
  await expect(table).toContainText('Export The signed log');
  await page.getByRole('searchbox').fill(`delete ${admin.email}`);
  await expect(table.getByRole('row')).toHaveText([/Change/, /Delete/]);
  await page.getByRole('searchbox').clear();
  await page.getByLabel('Changed by').selectOption(`${admin.email} (not a member)`);
  await expect(table).toContainText('Left behind');
  expect(await readFile(await (await download('Export CSV')).path(), 'utf8')).toContain('Left behind');
});
