import path from 'node:path';
import { freePort } from '@/test/free-port';
import { startProgram } from '../session';

export async function startUpstream(kind: 'provider' | 'mcp'): Promise<string> {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  await startProgram(
    process.execPath,
    ['--import', 'tsx', path.join(import.meta.dirname, 'upstream.ts'), kind, String(port)],
    url,
  );
  return url;
}
