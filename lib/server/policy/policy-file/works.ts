import type { Work } from '@/lib/server/decision/work';
import { pack, type Packed } from '@/lib/server/platform/threads/packed';
import type { PolicyFile } from './schema';

export const readPolicyFile: Work<string, Promise<Packed<PolicyFile>>> = {
  name: 'read-policy-file',
  async run(yaml) {
    // Most threads never need the schemas of rules, which are large.
    const { joinPolicyFiles, parsePolicyFile } = await import('./parse');
    return pack(joinPolicyFiles([parsePolicyFile(yaml)]));
  },
};

export const policyFileWorks = [readPolicyFile];
