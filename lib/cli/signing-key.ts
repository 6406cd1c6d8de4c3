import { readEnv } from '@/lib/server/env';
import { createLogger } from '@/lib/server/logger';
import { openRuntime } from '@/lib/server/runtime';
import { rotateSigningKey } from '@/lib/server/signing/signing-keys';

export async function rotateSigningKeyCommand(): Promise<void> {
  const { runtime, close } = await openRuntime(readEnv(), createLogger('silent'));
  try {
    const { id } = await rotateSigningKey(runtime);
    console.log(`Key ${id} signs from now on. Earlier keys stay published, so what they signed can still be checked.`);
  } finally {
    await close();
  }
}
