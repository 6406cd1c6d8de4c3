import type { Job } from '@/lib/server/jobs/job';

export const signInCleanupJob: Job = {
  name: 'sign-in-cleanup',
  everyMs: 15 * 60_000,
  async run({ db }) {
    const past = { lt: new Date() };
    await db.session.deleteMany({ where: { expires_at: past } });
    await db.signInCounter.deleteMany({ where: { resets_at: past } });
    await db.setupLink.deleteMany({ where: { expires_at: past } });
  },
};
