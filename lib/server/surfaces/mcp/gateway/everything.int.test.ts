import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { newWorkspace } from '@/test/harness';
import { addRule, addServer, connect, decideWaiting, ERAS, outcome, said } from '@/test/mcp';
import { startEverything } from '@/test/mcp/reference-servers';

let everything;
beforeAll(async () => void (everything = await startEverything()));
afterAll(() => everything.close());

describe.each(ERAS)('server-everything, from a %s client', (era) => {
  async function setUp(fields = {}, capabilities?) {
    const ws = await newWorkspace();
    const path = await addServer(ws, 'demo', everything.url, fields);
    return { ws, path, client: await connect(ws, await ws.newAgent(), { era, capabilities }) };
  }

  it('allows, denies and approves', async () => {
    const { ws, client } = await setUp();
    await addRule(ws, 'demo.get-env', 'deny');
    await addRule(ws, 'demo.get-sum', 'pending_approval');
    const names = await client.names();
    expect(names).toEqual(expect.arrayContaining(['demo_echo', 'demo_get-sum']));
    expect(names).not.toContain('demo_get-env');
    expect(said(await client.call('demo.echo', { message: 'hi' }))).toBe('Echo: hi');
    expect(outcome(await client.call('demo.get-env'))).toMatchObject({ outcome: 'denied', reason_code: 'rule' });
    const summing = client.call('demo.get-sum', { a: 2, b: 3 });
    await decideWaiting(ws);
    expect(said(await summing)).toContain('5');
  });

  it('passes progress, images and structured results', async () => {
    const { client } = await setUp();
    await client.listTools();
    const steps = [];
    await client.call(
      'demo.trigger-long-running-operation',
      { duration: 0.6, steps: 3 },
      { onprogress: ({ progress }) => steps.push(progress) },
    );
    expect(steps.slice(0, 2)).toEqual([1, 2]);
    expect((await client.call('demo.get-tiny-image')).content.map(({ type }) => type)).toContain('image');
    expect(
      (await client.call('demo.get-structured-content', { location: 'Chicago' })).structuredContent,
    ).toHaveProperty('temperature');
  });

  it('passes resources and prompts only where allowed, judged and logged', async () => {
    const { ws, path, client: before } = await setUp();
    expect(Object.keys(before.getServerCapabilities())).not.toEqual(expect.arrayContaining(['resources']));
    await expect(before.request({ method: 'prompts/get', params: { name: 'demo.simple-prompt' } })).rejects.toThrow();

    await ws.ok.patch(path, { allow_resources: true, allow_prompts: true });
    const client = await connect(ws, await ws.newAgent(), { era });
    const [{ uri }] = (await client.listResources()).resources;
    expect((await client.readResource({ uri })).contents[0].uri).toBe(uri);
    expect((await client.getPrompt({ name: 'demo.simple-prompt' })).messages).toHaveLength(1);
    expect(JSON.stringify(await ws.ok.get('/firewall/events?tool_name=demo.resources/read'))).toContain(
      '"surface":"mcp"',
    );

    const narrow = await connect(ws, await ws.newAgent({ scopes: ['tool:demo.echo'] }), { era, server: 'demo' });
    expect((await narrow.listResources()).resources).toEqual([]);
    await expect(narrow.readResource({ uri })).rejects.toThrow('lacks the scope');
    await ws.ok.patch(path, { allow_prompts: false });
    await expect(client.getPrompt({ name: 'demo.simple-prompt' })).rejects.toThrow();
  });

  it("lets the server use the client's model only where allowed", async () => {
    const { ws, path, client } = await setUp({ allow_sampling: true }, { sampling: {} });
    let asked = 0;
    client.setRequestHandler('sampling/createMessage', () => ({
      role: 'assistant',
      model: 'm',
      content: { type: 'text', text: `answer ${++asked}` },
    }));
    expect(said(await client.call('demo.trigger-sampling-request', { prompt: 'hi' }))).toContain('answer 1');
    await ws.ok.patch(path, { allow_sampling: false });
    // The server lists this tool only to a client that can sample.
    await expect(client.call('demo.trigger-sampling-request', { prompt: 'hi' })).rejects.toMatchObject({
      code: -32602,
    });
    expect(asked).toBe(1);
  });

  it('recovers from a restart', async () => {
    let own = await startEverything();
    onTestFinished(() => own.close());
    const ws = await newWorkspace();
    await addServer(ws, 'demo', own.url);
    const client = await connect(ws, await ws.newAgent(), { era });
    await client.call('demo.echo', { message: 'before' });
    await own.close();
    own = await startEverything(own.port);
    expect(said(await client.call('demo.echo', { message: 'after' }))).toBe('Echo: after');
  });
});
