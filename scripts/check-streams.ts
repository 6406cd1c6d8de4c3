// Usage: npx tsx scripts/check-streams.ts FOLDER
// FOLDER/index.json lists recorded provider streams as {file, format, expected_calls: [{kind, id, name, arguments}]}.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { readAsClient, type SeenCall } from '@/test/mock-provider/read-as-client';
import { allow, cut, deny, replay } from '@/test/mock-provider/replay';

const FORMATS = { 'openai-chat': 'chat', 'openai-responses': 'responses', 'anthropic-messages': 'messages' } as const;

interface Recording {
  file: string;
  format: keyof typeof FORMATS;
  expected_calls: SeenCall[];
}

const CUTS = [
  [Infinity],
  [1],
  ...fc.sample(fc.array(fc.integer({ min: 1, max: 400 }), { minLength: 1 }), { seed: 1, numRuns: 48 }),
];

/** Judged by the recording's labels, so that the relay's own idea of who runs a call is checked too. */
function isProviderRun({ kind, id }: SeenCall): boolean {
  if (kind === 'tool_search_call') return id.startsWith('tsc_');
  return /^(?:(?:server|mcp)_tool_use|(?:mcp|web_search|file_search|code_interpreter|image_generation)_call)$/.test(
    kind,
  );
}

async function check(folder: string, { file, format, expected_calls: expected }: Recording): Promise<void> {
  const protocol = FORMATS[format];
  const bytes = readFileSync(path.join(folder, file));
  const clientRun = expected.filter((call) => !isProviderRun(call));
  for (const sizes of CUTS) {
    const allowed = await replay(protocol, cut(bytes, sizes), allow);
    assert.deepEqual((await readAsClient(protocol, allowed.frames)).calls, expected);
    assert.deepEqual(
      allowed.judged.map(({ id }) => id),
      clientRun.map(({ id }) => id),
    );

    const denied = await replay(protocol, cut(bytes, sizes), deny);
    const seen = await readAsClient(protocol, denied.frames);
    assert.deepEqual(seen.calls, expected.filter(isProviderRun));
    assert.equal(seen.text.includes('Blocked.'), clientRun.length > 0);
    for (const { id } of clientRun)
      assert.ok(!(allowed.early + denied.frames).includes(id), `${id} reached the client`);
  }
}

const [folder] = process.argv.slice(2);
if (!folder) throw new Error('Name the folder that holds index.json.');
const recordings = JSON.parse(readFileSync(path.join(folder, 'index.json'), 'utf8')) as Recording[];
let passed = 0;
for (const recording of recordings) {
  await check(folder, recording).then(
    () => passed++,
    (error: Error) => console.error(`${recording.file}: ${error.message}`),
  );
}
console.log(
  `${passed} of ${recordings.length} recordings passed, each cut in ${CUTS.length} ways, allowed and denied.`,
);
process.exitCode = passed === recordings.length ? 0 : 1;
