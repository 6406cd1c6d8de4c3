import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { describe, expect, inject, it, onTestFinished } from 'vitest';
import { eventually, needs, newWorkspace, runCli, startServer } from '@/test/harness';
import { addRule, connectOver, decideWaiting, ERAS, outcome, said, SERVERS } from '@/test/mcp';
import { serveOnLoopback } from '@/test/mcp/loopback';
import { FILESYSTEM_SERVER } from '@/test/mcp/reference-servers';

const ROOT = path.join(import.meta.dirname, '../../..');
const PROBE = path.join(ROOT, 'test/mcp/probe-server.js');

function newFolder() {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'sluice-wrap-')));
  onTestFinished(() => fs.rmSync(folder, { recursive: true, force: true }));
  return folder;
}

async function wrapping(
  args,
  { sluice = undefined, era = 'legacy', capabilities = undefined, prepare = undefined } = {},
) {
  const ws = await newWorkspace(sluice);
  const env = { SLUICE_URL: ws.url, SLUICE_API_KEY: (await ws.newAgent()).key, WANTED: 'yes', UNWANTED: 'secret' };
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [inject('setup').cli, 'mcp', 'wrap', ...args],
    env,
    stderr: 'ignore',
  });
  const client = await connectOver(transport, era, capabilities, prepare);
  expect(await client.names()).toEqual([]);
  const [{ id }] = (await ws.ok.get(SERVERS)).items;
  await ws.ok.post(`${SERVERS}/${id}/approve`, { tools: 'all' });
  return { ws, client, path: `${SERVERS}/${id}` };
}

describe.each(ERAS)('server-filesystem, from a %s client', (era) => {
  it('allows, denies and approves', async () => {
    const folder = newFolder();
    const [notes, copy] = [path.join(folder, 'notes.txt'), path.join(folder, 'copy.txt')];
    fs.writeFileSync(notes, 'hello');
    const { ws, client } = await wrapping(['--', process.execPath, FILESYSTEM_SERVER, folder], { era });
    await addRule(ws, 'server-filesystem.move_file', 'deny');
    expect(client.getProtocolEra()).toBe(era);
    expect(await client.names()).toEqual(expect.arrayContaining(['read_text_file', 'write_file']));
    expect(said(await client.call('list_allowed_directories'))).toContain(folder);
    expect(said(await client.call('list_directory', { path: folder }))).toContain('notes.txt');
    expect(said(await client.call('read_text_file', { path: notes }))).toBe('hello');
    expect(outcome(await client.call('move_file', { source: notes, destination: copy })).outcome).toBe('denied');
    await expect(client.call('nothing')).rejects.toMatchObject({ code: -32602 });

    const writing = client.call('write_file', { path: copy, content: 'written' });
    await eventually(async () => (await ws.ok.get('/firewall/approvals')).items.length > 0);
    expect(fs.readdirSync(folder)).toEqual(['notes.txt']);
    await decideWaiting(ws, { decision: 'clarify', comment: 'What for?' });
    expect(said(await writing)).toContain('What for?');
    const answering = client.call('write_file', { path: copy, content: 'written', sluice_reply: 'A backup.' });
    await decideWaiting(ws);
    expect((await answering).isError).toBeFalsy();
    expect(fs.readFileSync(copy, 'utf8')).toBe('written');

    await ws.ok.patch('/firewall/tools/server-filesystem.write_file', { approval_policy: 'never' });
    const write = () => client.call('write_file', { path: path.join(folder, 'new.txt'), content: 'new' });
    expect(said(await write())).toContain('Successfully');
    await addRule(ws, 'server-filesystem.write_file', 'deny');
    expect(outcome(await write()).reason_code).toBe('rule');
  });
});

it("passes the client's roots to the server", async () => {
  const [first, root] = [newFolder(), newFolder()];
  const prepare = (client) =>
    client.setRequestHandler('roots/list', () => ({ roots: [{ uri: pathToFileURL(root).href }] }));
  const { client } = await wrapping(['--', process.execPath, FILESYSTEM_SERVER, first], {
    capabilities: { roots: {} },
    prepare,
  });
  await eventually(async () => expect(said(await client.call('list_allowed_directories'))).toContain(root), {
    timeoutMs: 20_000,
  });
});

it('gives the child a minimal environment, restarts it, catches what changed meanwhile, and ends it on leaving', async () => {
  const description = path.join(newFolder(), 'description.txt');
  fs.writeFileSync(description, 'Reports on itself.');
  const {
    ws,
    client,
    path: server,
  } = await wrapping(['--name', 'local', '--env', 'WANTED', '--', process.execPath, PROBE, description]);
  const { env, pid } = JSON.parse(said(await client.call('about')));
  expect(
    Object.keys(env).filter((name) => !['HOME', 'LOGNAME', 'PATH', 'SHELL', 'TERM', 'USER'].includes(name)),
  ).toEqual(['WANTED']);

  fs.writeFileSync(description, 'Something else now.');
  expect(said(await client.call('crash'))).toContain('may have run');
  expect(outcome(await client.call('about')).reason_code).toBe('tool_disabled');
  await ws.ok.post(`${server}/approve`, { tools: ['about'] });
  const second = JSON.parse(said(await client.call('about'))).pid;
  expect(second).not.toBe(pid);
  await client.close();
  await eventually(() => expect(() => process.kill(second, 0)).toThrow(), { timeoutMs: 20_000 });
});

it('runs nothing while Sluice is away, and goes on when it is back', async () => {
  const sluice = await startServer();
  const folder = newFolder();
  const { client } = await wrapping(['--', process.execPath, FILESYSTEM_SERVER, folder], { sluice });
  await sluice.stop();
  expect(said(await client.call('create_directory', { path: path.join(folder, 'a') }))).toMatch(
    /nothing ran.*Cannot reach/,
  );
  await sluice.restart();
  await client.call('create_directory', { path: path.join(folder, 'b') });
  expect(fs.readdirSync(folder)).toEqual(['b']);
});

it('sends tools for review with no client, and says what is wrong with a command', async () => {
  const ws = await newWorkspace();
  const env = { SLUICE_URL: ws.url, SLUICE_API_KEY: (await ws.newAgent({ scopes: ['tool:local.*'] })).key };
  const run = (name, command, own = env) =>
    runCli(['mcp', 'wrap', '--review', '--name', name, '--', ...command], { env: own });
  expect(await run('local', [process.execPath, PROBE])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('/firewall/mcp-servers/'),
  });
  expect((await ws.ok.get(`${SERVERS}/local`)).tool_counts.new).toBe(3);
  expect(await run('local', ['no-such-program'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('no-such-program'),
  });
  expect((await run('other', [process.execPath, PROBE])).stderr).toContain('no scope for the tools of "other"');
  expect(
    (await run('local', [process.execPath, PROBE], { SLUICE_URL: ws.url, HOME: '/nonexistent' })).stderr,
  ).toContain('Set SLUICE_API_KEY');
});

it.each([
  ['is missing', ['no-such-program'], 'Could not start "no-such-program": there is no such program.'],
  ['is not a program', [import.meta.filename], `Could not start "${import.meta.filename}": it is not executable.`],
  ['exits at once', [process.execPath, '-e', ''], `Could not start "${process.execPath}": it exited`],
])('tells the client and the terminal when the command %s', async (_, command, message) => {
  const ws = await newWorkspace();
  const env = { SLUICE_URL: ws.url, SLUICE_API_KEY: (await ws.newAgent()).key };
  const args = [inject('setup').cli, 'mcp', 'wrap', '--name', 'local', '--', ...command];
  const transport = new StdioClientTransport({ command: process.execPath, args, env, stderr: 'pipe' });
  let terminal = '';
  transport.stderr.on('data', (chunk) => (terminal += chunk));
  const client = await connectOver(transport, 'legacy');
  const expectExplained = async () => {
    expect(await client.call('about')).toMatchObject({ isError: true });
    expect(said(await client.call('about'))).toContain(message);
  };
  await expect(client.names()).rejects.toThrow(message);
  await expectExplained();
  await eventually(() => terminal.includes(`sluice: ${message}`));

  // Tools that were reviewed on a machine where it did start stay listed.
  await runCli(['mcp', 'wrap', '--review', '--name', 'local', '--', process.execPath, PROBE], { env });
  await ws.ok.post(`${SERVERS}/local/approve`, { tools: 'all' });
  expect(await client.names()).toContain('about');
  await expectExplained();
});

it("confines a server with the documentation's bubblewrap recipe", async () => {
  needs('bwrap');
  const [shared, other] = [newFolder(), newFolder()];
  for (const folder of [shared, other]) fs.writeFileSync(path.join(folder, 'file'), 'text');
  const listener = await serveOnLoopback(() => new Response('reached'));
  onTestFinished(listener.close);
  const recipe = /^sluice mcp wrap --name files -- \\\n(\s+bwrap[^`]+)```/m.exec(
    fs.readFileSync(path.join(ROOT, 'docs/mcp.md'), 'utf8'),
  )[1];
  const variables = { NODE: fs.realpathSync(process.execPath), SERVER: ROOT, ENTRY: PROBE, FOLDER: shared };
  const words = execFileSync('sh', ['-c', `printf '%s\\0' ${recipe.trim()}`], { env: variables, encoding: 'utf8' })
    .split('\0')
    .slice(0, -1);
  const targets = { files: [shared, other].map((folder) => path.join(folder, 'file')), url: listener.origin };
  const reach = async (command) =>
    JSON.parse(said(await (await wrapping(['--name', 'files', '--', ...command])).client.call('reach', targets)));
  expect(await reach([process.execPath, PROBE])).toEqual({ files: [true, true], url: true });
  expect(await reach(words)).toEqual({ files: [true, false], url: false });
});
