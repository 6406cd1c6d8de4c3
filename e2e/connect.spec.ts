import { hash, randomUUID } from 'node:crypto';
import { startMockProvider } from '../test/mock-provider/server';
import { agentClient } from '../test/workspace';
import { expect, expectAccessible, test } from './fixtures';

const toolsNamed = (...names) => names.map((name) => ({ type: 'function', function: { name } }));

test('a new workspace protects an agent whose only change is its base URL', async ({ page, ws }) => {
  const mock = await startMockProvider(({ body }) =>
    body.messages.length > 0
      ? { text: body.messages.at(-1).content }
      : { calls: [{ name: 'get_order', arguments: {} }] },
  );
  await ws.newAgent({ name: 'Tools only', scopes: ['tool:*'] });
  try {
    await page.goto('/firewall/connect');
    await expect(page.getByRole('option', { name: /Tools only.*lacks the scope model:chat/ })).toBeDisabled();
    await page.getByRole('button', { name: 'Create key' }).click();
    await expect(page.getByText('No call can pass yet, since Sluice has no OpenAI provider')).toBeVisible();
    await page.getByRole('navigation').getByRole('link', { name: 'Keys' }).click();
    await expect(page.getByRole('cell', { name: 'My agent' })).toBeVisible();
    await page.goBack();

    await page.getByRole('button', { name: 'Add a provider' }).click();
    await page.getByLabel('Base URL').fill(`${mock.url}/v1`);
    await page.getByLabel('API key').fill('sk-provider-0123456789');
    await page.getByRole('button', { name: 'Save provider' }).click();
    await expect(page.getByText('Waiting for the first call')).toBeVisible();
    const [, key] = (await page.getByRole('group', { name: 'Agent key' }).innerText()).split('=');
    await page.getByRole('button', { name: 'I have copied it' }).click();

    const request = { model: 'gpt-4o', messages: [], tools: toolsNamed('get_order', 'search_docs') };
    const run = async () =>
      (await agentClient(ws.url, key).ok.post('/v1/chat/completions', request)).choices[0].message;
    expect((await run()).content).toContain('get_order is not registered');
    await page.getByRole('button', { name: 'Register 2 tools' }).click();
    await expect(page.getByRole('img', { name: 'Ready' })).toHaveCount(2);
    expect((await run()).tool_calls).toMatchObject([{ function: { name: 'get_order' } }]);
  } finally {
    mock.close();
  }
});

test('an agent in production goes from an observing key to least scopes', async ({ page, ws }) => {
  const calls = ['search_orders', 'refund_order'].map((name) => ({ name, arguments: { order: 7 } }));
  const mock = await startMockProvider(() => ({ calls }));
  try {
    await ws.ok.post('/providers', { name: 'Mock', protocol: 'openai', base_url: `${mock.url}/v1` });
    await page.goto('/firewall/connect');
    await page.getByLabel('This agent is already in production').check();
    await page.getByRole('button', { name: 'Create key' }).click();
    await expect(page.getByText('Waiting for the first call')).toBeVisible();
    const [, key] = (await page.getByRole('group', { name: 'Agent key' }).innerText()).split('=');
    const agent = agentClient(ws.url, key);
    await agent.ok.post('/v1/chat/completions', { model: 'house-1', messages: [], tools: toolsNamed('get_invoice') });
    await expect(page.getByText('Connected.')).toBeVisible();

    await expect(page.getByLabel('Risk tier of refund_order')).toHaveValue('financial');
    await expectAccessible(page);
    await page.getByLabel('Owning team').fill('Orders');
    await page.getByRole('button', { name: 'Register 3 tools' }).click();
    await expect(page.getByText('It applies from the next call')).toBeVisible();
    await page.getByRole('button', { name: 'Start enforcing' }).click();
    await page.getByRole('button', { name: 'Enforce', exact: true }).click();
    await expect(page.getByText('is now enforced')).toBeVisible();
    const verdicts = await Promise.all(['get_invoice', 'refund_order', 'other'].map((name) => agent.evaluate(name)));
    expect(verdicts.map(({ verdict }) => verdict)).toEqual(['allow', 'pending_approval', 'deny']);

    await page.goto('/providers');
    await page.getByRole('button', { name: 'Set a price' }).click();
    await page.getByLabel('Input').fill('2');
    await page.getByRole('button', { name: 'Save provider' }).click();
    await expect(page.getByLabel('Output')).toHaveAttribute('aria-invalid', 'true');
    await page.getByLabel('Output').fill('8');
    await expectAccessible(page);
    await page.getByRole('button', { name: 'Save provider' }).click();
    await expect(page.getByText('Your price', { exact: true })).toBeVisible();
  } finally {
    mock.close();
  }
});

test('a Claude Code key works at once', async ({ page, ws }) => {
  await page.goto('/firewall/connect');
  await page.getByRole('button', { name: 'Claude Code' }).click();
  await expect(page.getByRole('group', { name: 'the snippet' })).toContainText('/hooks/claude-code');
  await page.getByRole('button', { name: 'Create key' }).click();
  const [, key] = (await page.getByRole('group', { name: 'Agent key' }).innerText()).split('=');
  const call = {
    hook_event_name: 'PreToolUse',
    session_id: 's',
    tool_name: 'Bash',
    tool_input: { command: 'npm test' },
  };
  expect(await agentClient(ws.url, key).ok.post('/hooks/claude-code', call)).toEqual({});
  await expect(page.getByRole('status').filter({ hasText: 'Connected.' })).toContainText('Bash');
});

test('an Admin opens a template, and a member confirms a login from it', async ({ page, ws, actAs }) => {
  await page.goto('/firewall/connect?way=coding-agents');
  await expect(page.getByRole('group', { name: 'the commands' })).toContainText('/api/sluice-client.tgz');
  await page.getByRole('button', { name: 'Open a template' }).click();
  await page.getByRole('button', { name: 'Open to members' }).click();
  await expect(page.getByRole('list', { name: 'Templates open to members' })).toContainText('Coding agents');

  const member = await ws.newMember('member');
  await actAs(member);
  const verifier = randomUUID();
  await page.goto(`/login?challenge=${hash('sha256', verifier)}&device=laptop`);
  await expect(page.getByLabel('Template')).toBeVisible();
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Confirm login' }).click();
  await expect(page.getByText('Go back to your terminal')).toBeVisible();
  expect((await ws.ok.post('/api/v1/login', { verifier })).login.email).toBe(member.email);
});
