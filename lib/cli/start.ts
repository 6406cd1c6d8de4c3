import { readEnv } from '@/lib/server/env';
import { createLogger, type Logger } from '@/lib/server/logger';
import { serve, type ServeOptions } from '@/lib/server/serve/serve';
import { stopWithNpm } from './stop-with-npm';

/** Time to close the database after the last request, before giving up on one that does not answer. */
const CLOSING_MS = 10_000;

function stopOnSignal(stop: () => Promise<void>, logger: Logger, deadlineMs: number): void {
  let stopping = false;
  const onSignal = (signal: NodeJS.Signals): void => {
    // npm forwards the Ctrl-C that the terminal has already sent, so a second signal means nothing more.
    if (stopping) return;
    stopping = true;
    logger.info({ signal }, 'shutting down');
    const giveUp = (err: unknown): never => {
      logger.error({ err }, 'could not shut down cleanly');
      process.exit(1);
    };
    setTimeout(giveUp, deadlineMs, new Error('timed out'));
    stop().then(() => process.exit(0), giveUp);
  };
  process.on('SIGTERM', onSignal).on('SIGINT', onSignal);
}

export async function start(options: ServeOptions): Promise<void> {
  stopWithNpm();
  const env = readEnv();
  const logger = createLogger(env.logLevel);
  const { setupUrl, stop } = await serve(env, logger, options);
  stopOnSignal(stop, logger, env.shutdownSeconds * 1000 + CLOSING_MS);
  logger.info({ url: env.publicUrl, database: env.databaseUrl ? 'postgres' : 'embedded' }, 'ready');
  // For the person at the terminal: standard output is the log, which must never hold the link.
  console.error(`\nSluice is running at ${env.publicUrl}\n`);
  if (setupUrl) console.error(`Create the owner's account with this one-time link:\n\n  ${setupUrl}\n`);
}
