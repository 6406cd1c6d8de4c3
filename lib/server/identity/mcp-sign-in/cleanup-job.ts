import type { Runtime } from '@/lib/server/decision/runtime';
import { secondsFromNow } from '@/lib/server/identity/keys/keys';
import { hashCredential } from '@/lib/server/platform/http/credential';
import type { Job } from '@/lib/server/platform/jobs/job';
import { REQUEST_SECONDS } from './provider';
import { endSignIn } from './sign-ins';

export const mcpSignInCleanupJob: Job<Runtime> = {
  name: 'mcp-sign-in-cleanup',
  everyMs: REQUEST_SECONDS * 1000,
  async run(runtime) {
    const { mcpSignIn, oauthRecord } = runtime.db;
    const inUse = await mcpSignIn.groupBy({ by: 'client_id', where: { client_id: { startsWith: 'https://' } } });
    const hash = { notIn: inUse.map(({ client_id }) => hashCredential(client_id)) };
    await oauthRecord.deleteMany({ where: { expires_at: { lt: new Date() }, hash } });
    // With neither a code nor a token left, nothing can use the key again.
    const abandoned = { created_at: { lt: secondsFromNow(-REQUEST_SECONDS) }, records: { none: {} } };
    for (const { id } of await mcpSignIn.findMany({ where: abandoned })) await endSignIn(runtime, id);
  },
};
