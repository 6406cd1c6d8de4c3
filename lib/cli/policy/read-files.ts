import { readFileSync } from 'node:fs';
import type { PolicyFile } from '@/lib/server/policy-file/schema';
import { joinPolicyFiles, parsePolicyFile } from '@/lib/server/policy-file/parse';
import { fileError } from '../file-error';

const utf8 = new TextDecoder('utf-8', { fatal: true });

export function readPolicyFiles(paths: string[]): PolicyFile {
  return joinPolicyFiles(
    paths.map((path) => {
      try {
        return parsePolicyFile(utf8.decode(readFileSync(path)));
      } catch (error) {
        throw fileError(path, error);
      }
    }),
  );
}
