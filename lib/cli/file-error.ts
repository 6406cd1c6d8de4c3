import { getSystemErrorMap } from 'node:util';

/** Names the file and what is wrong with it, without the system's codes. */
export function fileError(file: string, error: unknown): Error {
  const { errno, syscall, message } = error as NodeJS.ErrnoException;
  const [, problem = message] = (syscall && errno && getSystemErrorMap().get(errno)) || [];
  return new Error(`${file}: ${problem}`, { cause: error });
}
