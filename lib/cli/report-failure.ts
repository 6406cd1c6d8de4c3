import { CommanderError } from 'commander';
import { fileError } from './file-error';

const EXIT_FAILED = 1;
const EXIT_BAD_USAGE = 2;

/** Only a fault in Sluice itself earns a stack trace. */
const isBug = (error: unknown): boolean =>
  !(error instanceof Error) || error instanceof ReferenceError || (error instanceof TypeError && !error.cause);

export function reportFailure(error: unknown): never {
  // Commander has already printed its own message.
  if (error instanceof CommanderError) process.exit(error.exitCode === 0 ? 0 : EXIT_BAD_USAGE);
  const { path } = Object(error) as NodeJS.ErrnoException;
  console.error('sluice:', isBug(error) ? error : (path ? fileError(path, error) : (error as Error)).message);
  process.exit(EXIT_FAILED);
}
