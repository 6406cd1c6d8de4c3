import { setFlagsFromString } from 'node:v8';
import { readEnv } from '@/lib/server/platform/env';
import { createLogger } from '@/lib/server/platform/logger';
import { type Front, startService } from './service';

/** Time to close the database after the last request, before giving up on one that does not answer. */
const CLOSING_MS = 10_000;

/**
 * Optimising one large WebAssembly function of Prisma takes tens of megabytes, which each compiling thread
 * then keeps. So only what runs very often is optimised, one function at a time and without copying its loops.
 */
const WASM_FLAGS = [
  '--wasm-tiering-budget=100000000',
  '--wasm-num-compilation-tasks=1',
  '--no-wasm-loop-unrolling',
  '--no-wasm-loop-peeling',
];

/** PGlite's largest functions soon run often enough, and would cost 60 MB, so beside it nothing is optimised. */
const EMBEDDED_WASM_FLAGS = ['--no-wasm-dynamic-tiering', '--no-wasm-tier-up'];

/** Serves until the returned function is called, which then ends this thread. */
export async function runServer(front: Front): Promise<(signal: NodeJS.Signals) => void> {
  const env = readEnv();
  for (const flag of env.databaseUrl ? WASM_FLAGS : EMBEDDED_WASM_FLAGS) setFlagsFromString(flag);
  const logger = createLogger(env.logLevel);
  const stop = await startService(env, logger, front);

  let stopping = false;
  return (signal) => {
    // npm forwards the Ctrl-C that the terminal has already sent, so a second signal means nothing more.
    if (stopping) return;
    stopping = true;
    logger.info({ signal }, 'shutting down');
    const giveUp = (err: unknown): never => {
      logger.error({ err }, 'could not shut down cleanly');
      process.exit(1);
    };
    setTimeout(giveUp, env.shutdownSeconds * 1000 + CLOSING_MS, new Error('timed out'));
    stop().then(() => process.exit(0), giveUp);
  };
}
