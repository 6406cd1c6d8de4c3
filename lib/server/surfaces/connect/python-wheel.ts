import { hash } from 'node:crypto';
import { readdir, readFile } from 'node:fs/promises';
import path from 'node:path';
import { connectEndpoints } from '@/lib/contracts/connect';
import { ApiError } from '@/lib/contracts/errors';
import type { Reply } from '@/lib/server/platform/http/message';
import { packageRoot } from '@/lib/server/platform/package-root';

const FOLDER = path.join(packageRoot, 'dist', 'python');

async function builtWheel(): Promise<{ name: string; body: Buffer }> {
  const name = (await readdir(FOLDER).catch(() => [])).find((file) => file.endsWith('.whl'));
  if (!name) throw new ApiError('not_found', 'This server was started without its wheel. Run "npm run build".');
  return { name, body: await readFile(path.join(FOLDER, name)) };
}

/** A wheel's name must hold its version. This file names the wheel, at an address that an upgrade keeps. */
export async function pythonRequirements(publicUrl: string): Promise<Reply> {
  const { name, body } = await builtWheel();
  const url = publicUrl + connectEndpoints.pythonWheel.path.replace('{file}', name);
  return {
    status: 200,
    headers: { 'content-type': 'text/plain; charset=utf-8', 'cache-control': 'no-store' },
    body: `sluice-client @ ${url}#sha256=${hash('sha256', body)}\n`,
  };
}

export async function pythonWheel(file: string): Promise<Reply> {
  const { name, body } = await builtWheel();
  if (file !== name) throw new ApiError('not_found', `This server's wheel is ${name}.`);
  return { status: 200, headers: { 'content-type': 'application/zip', 'cache-control': 'no-store' }, body };
}
