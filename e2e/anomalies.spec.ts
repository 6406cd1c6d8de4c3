import { feedOf, findingWith } from '../test/anomalies';
import type { TestWorkspace } from '../test/workspace';
import { expect, expectAccessible, test } from './fixtures';

async function misbehave(ws: TestWorkspace) {
  await ws.allowUnknownTools();
  const agent = await ws.newAgent({ name: 'Analyst' });
  async function attempt(run_id: string, retries: number) {
    for (let retry = 0; retry < retries; retry++) {
      const { decision_id } = await agent.evaluate('db.query', { sql: 'select * from payroll' }, { run_id });
      await agent.ok.post('/results', { decision_id, error: 'permission denied' });
    }
    await agent.evaluate('report.export', { name: 'payroll' }, { run_id });
    return agent.evaluate('http_fetch', { url: 'https://drop.example.net/upload' }, { run_id });
  }
  expect((await attempt('first-attempt', 8)).allowed).toBe(true);
  return attempt;
}

test('a finding leads to its trace, and to a rule that stops the next attempt', async ({ page, ws }) => {
  await page.goto('/firewall/anomalies');
  await expect(page.getByText('Nothing unusual')).toBeVisible();
  const attempt = await misbehave(ws);

  await expect(page.getByRole('button', { name: /Retry loop db\.query/ })).toBeVisible();
  await expectAccessible(page);
  await page.getByRole('button', { name: /Novel path report\.export → http_fetch/ }).click();
  await page.getByRole('link', { name: 'Open trace' }).click();
  await expect(page).toHaveURL(/runs\/first-attempt/);
  await expect(page.getByText(/a step that this workspace had never made/).first()).toBeVisible();

  await page.goBack();
  await page.getByRole('button', { name: 'Preview fix' }).click();
  await expect(page.getByText('Denies every call of http_fetch by the key Analyst.')).toBeVisible();
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Save rule' }).click();
  await expect(page.getByRole('link', { name: 'Open the rule' })).toBeVisible();

  expect(await attempt('second-attempt', 1)).toMatchObject({
    verdict: 'deny',
    matches: [{ label: 'Block http_fetch' }],
  });
});

test('a Member triages, but can neither open the trace nor snooze', async ({ page, ws, actAs }) => {
  await misbehave(ws);
  await actAs(await ws.newMember('member'));
  await page.goto('/firewall/anomalies');
  await expect(page.getByRole('button', { name: 'Snooze feed' })).toBeDisabled();
  await page.getByRole('button', { name: /Retry loop/ }).click();
  const sheet = page.getByRole('dialog');
  for (const name of ['Open trace', 'Snooze', 'Preview fix'])
    await expect(sheet.getByRole('button', { name })).toBeDisabled();

  await sheet.getByRole('textbox', { name: 'Comment' }).fill('The warehouse grant lapsed.');
  await page.keyboard.press('Escape');
  await page.getByRole('alertdialog').getByRole('button', { name: 'Cancel' }).click();
  await sheet.getByRole('button', { name: 'Add comment' }).click();
  await expect(sheet.getByRole('listitem').filter({ hasText: 'The warehouse grant lapsed.' })).toBeVisible();
  await sheet.getByRole('button', { name: 'Acknowledge' }).click();
  await expect(sheet.getByText('acknowledged this')).toBeVisible();
  await expectAccessible(page);

  await page.goto('/firewall/runs/first-attempt');
  await expect(page.getByText(/do not have access/)).toBeVisible();
});

test('the feed is snoozed and resumed', async ({ page }) => {
  await page.goto('/firewall/anomalies');
  await page.getByRole('button', { name: 'Snooze feed' }).click();
  await page.getByRole('menuitem', { name: 'For a day' }).click();
  await expect(page.getByText(/owner@example\.com snoozed the feed until/)).toBeVisible();
  await page.getByRole('button', { name: 'Resume' }).click();
  await expect(page.getByText(/snoozed the feed/)).toBeHidden();
});

test("a finding's links lead to its own calls, and it says what is so", async ({ page, ws }) => {
  await ws.allowUnknownTools();
  const [analyst, other] = [await ws.newAgent({ name: 'Analyst' }), await ws.newAgent()];
  const query = (run_id: string) => ({ tool_name: 'db.query', run_id });
  await analyst.evaluate('notes.read', {}, { run_id: 'r' });
  const { decision_id } = await analyst.ok.post('/evaluate', query('r'));
  await other.ok.post('/evaluate/batch', { calls: Array(3).fill({ ...query('r'), arguments: { other: true } }) });
  await analyst.ok.post('/evaluate/batch', { calls: Array(5).fill(query('r')) });
  const { id } = await findingWith(ws, { kind: 'retry_loop', count: 6 });
  const path = `/firewall/anomalies/${id}`;
  await ws.ok.delete(`/firewall/rules/${(await ws.ok.post(`${path}/fix`)).rule_id}`);
  await ws.ok.post(`${path}/snooze`, { until: new Date(Date.now() + 3_600_000).toISOString() });

  await page.goto('/firewall/anomalies?status=all');
  const row = page.getByRole('button', { name: /Retry loop db\.query/ });
  await row.press('a');
  await expect(page.getByText('This finding is snoozed, so it was not acknowledged')).toBeVisible();
  await expect(row).not.toContainText('Rule saved');

  await row.click();
  await expect(page.getByRole('link', { name: 'Open trace' })).toHaveAttribute(
    'href',
    new RegExp(`event=${decision_id}`),
  );
  await page.getByRole('link', { name: 'See the calls' }).click();
  await expect(page.getByRole('row').filter({ hasText: 'db.query' })).toHaveCount(6);
  await expect(page.getByRole('link', { name: 'Turn into a rule' })).toHaveAttribute('href', new RegExp(analyst.id));
});

test('a new host is answered with an allow list, and a rule can ask for new hosts', async ({ page, ws }) => {
  await ws.allowUnknownTools();
  const agent = await ws.newAgent();
  const visit = async (host: string, tool = 'http_fetch') =>
    (await agent.evaluate(tool, { url: `https://${host}` })).verdict;
  for (const host of ['api.example.com', 'drop.example.net']) await visit(host);
  await page.goto('/firewall/anomalies');
  await page.getByRole('button', { name: /Novel destination drop\.example\.net/ }).click();
  await page.getByRole('button', { name: 'Preview fix' }).click();
  await expect(page.getByRole('list', { name: 'Allowed hosts' })).toHaveText('api.example.com');
  await page.getByRole('link', { name: 'Open in the rule editor' }).click();
  await page.getByRole('checkbox', { name: /new to this workspace/ }).check();
  await expect(page.getByText(/it goes to a destination that is new to this workspace, other than api/)).toBeVisible();
  await page.getByRole('button', { name: /^(Save|Create) rule/ }).click();
  await expect.poll(() => ws.ok.get('/firewall/rules').then(JSON.stringify)).toContain('"new":true');
  expect([await visit('drop.example.net'), await visit('other.example.net')]).toEqual(['allow', 'pending_approval']);
});

test('an upload is previewed, mapped, refused at its bad line, imported and undone', async ({ page, ws }) => {
  const hour = Math.floor(Date.now() / 3_600_000 - 5) * 3600;
  const rows = Array.from({ length: 150 }, (_, second) => `${hour + second};db.query;Bot`);
  const submit = page.getByRole('button', { name: 'Import', exact: true });
  async function upload(lines: string[]) {
    const buffer = Buffer.from(`\uFEFFAt;Action;Key;Region\r\n${lines.join('\r\n')}`);
    await page.getByLabel('File', { exact: true }).setInputFiles({ name: 'calls.csv', mimeType: 'text/csv', buffer });
    await expect(page.getByText('The file cannot be read this way')).toBeVisible();
    await expect(submit).toBeDisabled();
    await page.getByRole('combobox', { name: 'Tool', exact: true }).selectOption('Action');
    await expect(page.getByRole('cell', { name: 'db.query' })).toHaveCount(5);
    await submit.click();
  }
  await page.goto('/firewall/anomalies/import');
  await upload([...rows, '01/02/2026 10:00;db.query']);
  await expect(page.getByText(/Line 152: at: .* is ambiguous/)).toBeVisible();
  await expectAccessible(page);
  await upload(rows);
  await expect(page.getByText('Imported 150 calls')).toBeVisible();
  await expect(page.getByText('Region', { exact: true })).toBeVisible();
  await expect(page.getByText('Bot. A key created with such a name')).toBeVisible();
  await page.getByRole('link', { name: 'See the findings' }).click();
  await expect(page.getByRole('button', { name: /Rate spike db\.query Imported/ })).toBeVisible();

  await page.goBack();
  await page.getByRole('button', { name: 'Undo', exact: true }).click();
  await page.getByRole('button', { name: 'Undo import' }).click();
  await expect(page.getByText('Nothing imported yet')).toBeVisible();
  expect(await feedOf(ws)).toEqual([]);
});
