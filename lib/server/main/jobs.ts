import { overdueReviewsJob } from '@/lib/server/decision/reviewer/queue';
import type { Runtime } from '@/lib/server/decision/runtime';
import { mcpSignInCleanupJob } from '@/lib/server/identity/mcp-sign-in/cleanup-job';
import type { Job } from '@/lib/server/platform/jobs/job';
import { mcpJobs } from '@/lib/server/surfaces/mcp/jobs';

/** Those that need what only the serving thread has. The others are in `background/jobs.ts`. */
export const jobs: Job<Runtime>[] = [overdueReviewsJob, mcpSignInCleanupJob, ...mcpJobs];
