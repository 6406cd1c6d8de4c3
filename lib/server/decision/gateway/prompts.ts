import { attachesFile, sortMessage } from '@/lib/engine/provenance';
import { perform, type Work } from '@/lib/server/decision/work';
import { type MaybePacked, packIfLarge } from '@/lib/server/platform/threads/packed';
import type { Agent } from './agent';
import { INSERTED_TEXT, recordMessage, recordUntrusted } from './results';

export const sortPrompt: Work<string, Record<'content' | 'output', MaybePacked<string>> & { truncated: boolean }> = {
  name: 'sort a prompt',
  run(prompt) {
    const { typed, inserted } = sortMessage([prompt]);
    const [content, output] = [typed.join('\n'), inserted.join('\n')];
    // The model is given the file, and the hook only its name.
    const truncated = attachesFile(content) && !output.includes('--- Content from referenced files ---');
    return { content: packIfLarge(content), output: packIfLarge(output), truncated };
  },
};

/** Records what a coding agent's hook calls a prompt, which a person may or may not have typed. */
export async function recordPrompt(agent: Agent, run_id: string, prompt: string): Promise<void> {
  const { content, output, truncated } = await perform(agent, sortPrompt, prompt, prompt.length);
  await Promise.all([
    content && recordMessage(agent, { run_id, role: 'user', content }),
    (output || truncated) && recordUntrusted(agent, { run_id, tool_name: INSERTED_TEXT, output, truncated }),
  ]);
}
