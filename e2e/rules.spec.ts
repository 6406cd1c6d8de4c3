import { expect, expectAccessible, test } from './fixtures';

test('a sequence is authored in the editor, stops its chain, and shows in the trace', async ({ page, ws }) => {
  const tools = ['crm.read', 'crm.search', 'report.export', 'http_fetch'].map((tool_id) => ({
    tool_id,
    risk_tier: 'read_only',
  }));
  await ws.ok.post('/firewall/tools/import', { tools });
  await page.goto('/firewall/rules');
  await page.getByRole('link', { name: 'New rule' }).click();
  await page.getByLabel('Name', { exact: true }).fill('bulk-read-then-exfil');
  await page.getByRole('radio', { name: 'Sequence' }).click();
  await page.getByRole('button', { name: 'Add step' }).click();
  const step = (place: number) => page.getByRole('listitem', { name: `Step ${place}` });
  await step(1).getByLabel('Tool').fill('*.exprot');
  await step(2).getByLabel('Tool').fill('crm.*');
  await step(2).getByLabel('At least').fill('50');
  await expect(step(2)).toContainText('Matches 2 tools: crm.read, crm.search');
  await step(3).getByLabel('Tool').fill('*');
  await step(3).getByLabel('Egress only').check();
  await step(2).getByRole('button', { name: 'Move up' }).click();
  await expect(page.getByText('*.exprot matches no registered tool.')).toBeVisible();
  await step(2).getByLabel('Tool').fill('*.export');
  await expect(
    page.getByText(
      /50 calls or more to crm\.\*, then a call to \*\.export, then an egress call, by one key within 10 minutes/,
    ),
  ).toBeVisible();

  await page.getByRole('button', { name: 'Fill from the rule' }).click();
  await page.getByRole('button', { name: 'Run test' }).click();
  await expect(page.getByRole('listitem', { name: 'Call 1' })).toContainText(/Allow.*× 50/);
  await expect(page.getByRole('listitem', { name: 'Call 3' })).toContainText(/Deny.*This rule matched/);
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Create rule' }).click();
  await expect(page.getByRole('heading', { name: 'bulk-read-then-exfil' })).toBeVisible();
  expect((await ws.ok.get('/firewall/rules')).items.at(-1).sequence).toEqual({
    window_seconds: 600,
    steps: [{ match: 'crm.*', min_count: 50 }, { match: '*.export' }, { match: '*', egress: true }],
  });

  const agent = await ws.newAgent();
  const run_id = 'attack';
  await agent.ok.post('/evaluate/batch', {
    calls: Array.from({ length: 50 }, (_, id) => ({ tool_name: 'crm.read', arguments: { id }, run_id })),
  });
  await agent.evaluate('report.export', {}, { run_id });
  expect((await agent.evaluate('http_fetch', { url: 'https://drop.example.net' }, { run_id })).verdict).toBe('deny');
  await page.goto('/firewall/runs');
  await page.getByRole('link', { name: run_id }).click();
  const trace = page.getByRole('list', { name: 'Trace' });
  await expect(trace.getByRole('button', { name: /crm\.read × 50.*Step 1/ })).toBeVisible();
  await expect(trace.getByRole('button', { name: /report\.export.*Step 2/ })).toBeVisible();
  await expect(trace.getByRole('button', { name: /http_fetch.*Step 3.*Deny/ })).toBeVisible();
});

test('clauses, a budget and an exception are built without JSON', async ({ page, ws }) => {
  const agent = await ws.newAgent({ name: 'Batch job' });
  await page.goto('/firewall/rules/new');
  await page.getByRole('radio', { name: 'Rate limit' }).click();
  await page.getByRole('button', { name: 'Add condition' }).click();
  await page.getByLabel('Argument', { exact: true }).fill('$.query');
  await page.getByLabel('Operator').selectOption('regex');
  await page.getByLabel('Value', { exact: true }).fill('(');
  await expect(page.getByText(/The value is not an RE2 pattern/)).toBeVisible();
  await page.getByLabel('Operator').selectOption('gt');
  await page.getByLabel('Value', { exact: true }).pressSequentially('0.05');
  await page.getByRole('radio', { name: 'Hold' }).click();
  await page.getByLabel('At the limit').selectOption('ask');
  await page.getByLabel('Expires after').pressSequentially('0.5');
  await page.getByLabel('Expiry unit').selectOption('hours');
  await page.getByRole('button', { name: 'Add exception' }).click();
  await page.getByLabel('Key', { exact: true }).selectOption('Batch job');
  await page.getByRole('button', { name: 'Create rule' }).click();
  await expect(page.getByText('The rule is not saved yet')).toBeVisible();
  await page.getByLabel('Name', { exact: true }).fill('Costly searches');
  await page.getByLabel('Reason').fill('Nightly index');
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Create rule' }).click();
  await expect(page.getByRole('heading', { name: 'Costly searches' })).toBeVisible();
  expect((await ws.ok.get('/firewall/rules')).items.at(-1)).toMatchObject({
    verdict: 'pending_approval',
    args_match: { clauses: [{ path: '$.query', op: 'gt', value: 0.05 }] },
    rate_limit: { max_calls: 10, window_seconds: 60 },
    on_limit: { action: 'ask', allowance: 10 },
    approval: { expires_in_seconds: 1800 },
    except: [{ key_id: agent.id, reason: 'Nightly index' }],
  });
});

test('a linked draft survives the builder and the JSON tab unchanged', async ({ page, ws }) => {
  const draft = {
    label: 'Odd shapes',
    verdict: 'deny',
    tool_name_glob: ['only.one'],
    args_match: {
      clauses: [
        {
          not: {
            all: [
              { path: '$.a', op: 'eq', value: { deep: [1, null] } },
              { path: '$.b', op: 'in', value: [1, 'x,y'] },
            ],
          },
        },
      ],
    },
  };
  await page.goto(`/firewall/rules/new?draft=${encodeURIComponent(JSON.stringify(draft))}`);
  await page.getByLabel('Notes').fill('Why');
  await page.getByRole('tab', { name: 'JSON' }).click();
  const json = page.getByLabel('Rule JSON');
  const text = await json.inputValue();
  await json.fill(text.replace('"notes"', '"note"'));
  await page.getByRole('tab', { name: 'Builder' }).click();
  await expect(page.getByText(/note: is not a known field/)).toBeVisible();
  await page.getByRole('tab', { name: 'JSON' }).click();
  await json.fill(text.replace('Why', 'Because'));
  await page.getByRole('button', { name: 'Create rule' }).click();
  await expect(page.getByLabel('Notes')).toHaveValue('Because');
  await expect(page.getByRole('button', { name: 'Save changes' })).toBeDisabled();

  await page.getByLabel('Notes').fill('');
  await page.getByRole('button', { name: 'Save changes' }).click();
  await expect(page.getByText('Rule saved')).toBeVisible();
  const saved = (await ws.ok.get('/firewall/rules')).items.at(-1);
  expect(saved).toMatchObject(draft);
  expect(saved).not.toHaveProperty('notes');
});

test('a preset is tightened in one click, and the history undoes it', async ({ page, ws, actAs }) => {
  const verdict = async () =>
    (
      await ws.ok.post('/firewall/test', {
        unknown_tools: 'allow',
        call: { tool_name: 'shell', arguments: { command: 'git push -f' } },
      })
    ).decisions[0].verdict;
  await page.goto('/firewall/policies');
  await page.getByRole('link', { name: 'Baseline' }).click();
  await page.getByRole('tab', { name: 'Presets' }).click();
  await page.getByRole('button', { name: 'Tighten Destructive shell commands' }).click();
  await expect.poll(verdict).toBe('deny');
  await page.getByRole('tab', { name: 'History' }).click();
  await page.getByRole('button', { name: 'Compare and restore' }).click();
  await expect(page.getByRole('dialog')).toContainText('Weakens protection');
  await expect(page.getByText('The history can undo it.')).toBeHidden();
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Restore version 1' }).click();
  await expect.poll(verdict).toBe('allow');

  await actAs(await ws.newMember('member'));
  await page.goto('/firewall/rules');
  await page.getByRole('link', { name: 'Private addresses' }).click();
  await expect(page.getByLabel('Name', { exact: true })).toBeDisabled();
  await expect(page.getByRole('button', { name: 'Save changes' })).toHaveAccessibleDescription(/Developer/);
});

test('a condition on effects is written in the editor and reads as a sentence', async ({ page, ws }) => {
  await ws.allowUnknownTools();
  await page.goto('/firewall/rules');
  await page.getByRole('link', { name: 'New rule' }).click();
  await page.getByLabel('Name', { exact: true }).fill('Known packages');
  await page.getByRole('button', { name: 'Add effect' }).click();
  await page.getByRole('menuitem', { name: 'It installs a package' }).click();
  await page.getByLabel('Target').fill('!@acme/*,');
  await page.getByRole('button', { name: 'Add effect' }).click();
  await page.getByRole('menuitem', { name: 'It deletes outside the working folder' }).click();
  await page.getByLabel('Recursive').selectOption('Yes');
  await expect(
    page.getByText('when it installs anything but @acme/*, or deletes recursively outside the working folder.'),
  ).toBeVisible();
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Create rule' }).click();
  await expect(page.getByRole('heading', { name: 'Known packages' })).toBeVisible();

  const agent = await ws.newAgent();
  const { decision_id } = await agent.evaluate('shell.exec', { command: 'cd /opt && rm -r ../var/tools' });
  await page.goto(`/firewall/events?event=${decision_id}`);
  await expect(page.getByText('deletes recursively outside the working folder')).toBeVisible();
});

test('the editor loses nothing that was typed, and asks before it stops every call', async ({ page, ws }) => {
  await page.goto('/firewall/rules/new');
  await page.getByLabel('Name', { exact: true }).fill('No shell');
  await page.keyboard.press('Control+s');
  await expect(page.getByRole('alertdialog')).toContainText('Deny every call?');
  await page.getByRole('button', { name: 'Cancel' }).click();

  const kind = (name: string) => page.getByRole('radio', { name }).click();
  await kind('Sequence');
  const firstStep = page.getByRole('listitem', { name: 'Step 1' }).getByLabel('Tool');
  await firstStep.fill('crm.*');
  await kind('Rate limit');
  await page.getByLabel('Calls', { exact: true }).fill('-1');
  await expect(page.getByText(/^“Calls” must be at least \d\.$/)).toBeVisible();
  await kind('Sequence');
  await expect(firstStep).toHaveValue('crm.*');
  await kind('One call');

  await page.getByRole('button', { name: 'Add condition' }).click();
  await page.getByLabel('Argument', { exact: true }).fill('$.command');
  await page.getByLabel('Value', { exact: true }).fill('reboot');
  for (const operator of ['gt', 'exists', 'in', 'contains']) await page.getByLabel('Operator').selectOption(operator);
  await page.getByLabel('Tools', { exact: true }).pressSequentially('shell.exec');
  await page.keyboard.press('Control+s');
  await page.keyboard.press('Control+s');
  await expect(page.getByRole('heading', { name: 'No shell' })).toBeVisible();
  const saved = (await ws.ok.get('/firewall/rules')).items.filter(({ label }) => label === 'No shell');
  expect(saved).toMatchObject([
    { tool_name_glob: 'shell.exec', args_match: { clauses: [{ path: '$.command', op: 'contains', value: 'reboot' }] } },
  ]);
  expect(saved[0]).not.toHaveProperty('sequence');
});

test("a rule shows today's meaning and state, and a shadow default is announced", async ({ page, ws }) => {
  const presetOf = async (name: string) =>
    (await ws.ok.get('/firewall/rules')).items.find((rule) => rule.preset === name);
  const edited = await presetOf('private_addresses');
  await ws.ok.patch(`/firewall/rules/${edited.id}`, { egress: { deny: ['intranet.example'] } });
  await ws.ok.patch(`/firewall/rules/${(await presetOf('cloud_metadata')).id}`, { enabled: false });
  const trial = await ws.ok.post('/firewall/policies', { name: 'Trial', shadow_mode: true });
  const rule = { label: 'On trial', verdict: 'deny', tool_name_glob: 'shell', policy_id: trial.id };
  await ws.ok.post('/firewall/rules', rule);

  await page.setViewportSize({ width: 390, height: 844 });
  await page.goto('/firewall/rules');
  const row = (name: string) => page.getByRole('row', { name });
  await expect(row('Private addresses')).toContainText('intranet.example');
  await expect(row('Private addresses')).not.toContainText('loopback');
  await expect(row('Cloud metadata').getByText('Off', { exact: true })).toBeVisible();
  await page.getByRole('link', { name: 'On trial' }).click();
  await expect(page.getByText('Its policy is in shadow mode')).toBeVisible();

  await page.goto(`/firewall/policies/${trial.id}`);
  await page.getByRole('button', { name: 'Policy actions' }).click();
  await page.getByRole('menuitem', { name: 'Make default' }).click();
  await expect(page.getByRole('alertdialog')).toContainText('no default rule will be enforced');

  await page.goto(`/firewall/policies/${edited.policy_id}?tab=settings`);
  await page.getByRole('switch', { name: 'Shadow mode' }).click();
  await page.getByRole('button', { name: 'Save changes' }).click();
  await page.getByRole('button', { name: 'Stop enforcing' }).click();
  await expect(page.getByText('It records what it would have done and stops nothing.')).toBeVisible();
});
