import { ProtocolError } from '@modelcontextprotocol/server';
import { UpstreamError } from '@/lib/server/platform/outbound/upstream-error';
import type { Proxy, Source } from './proxy';

const JOINED_PATIENCE_MS = 2000;
const ALONE_PATIENCE_MS = 45_000;

/** What a server answers, or undefined if it fails or is slow. Among others it gets little time, and goes on in the background. */
export async function patiently<T>(proxy: Proxy, answer: Promise<T>): Promise<T | undefined> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<undefined>((resolve) => {
    timer = setTimeout(() => resolve(undefined), proxy.joined ? JOINED_PATIENCE_MS : ALONE_PATIENCE_MS);
  });
  try {
    return await Promise.race([answer, late]);
  } catch (error) {
    if (error instanceof UpstreamError || error instanceof ProtocolError) return undefined;
    throw error;
  } finally {
    clearTimeout(timer);
  }
}

export async function gather<T>(proxy: Proxy, read: (source: Source) => Promise<T[]>): Promise<T[]> {
  return (await Promise.all(proxy.sources().map(read))).flat();
}
