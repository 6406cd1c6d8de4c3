import { detectAnomaliesJob, pruneBaselinesJob } from '../anomalies/jobs';
import { signInCleanupJob } from '../auth/cleanup-job';
import { embeddedUpkeepJob } from '../db/embedded/upkeep-job';
import { importUpkeepJob } from '../imports/job';
import { projectionsJob } from '../projections/catch-up';
import { purgeMemosJob } from '../memos/purge-job';
import { mcpSyncJob } from '../mcp/servers/sync';
import { notificationJobs } from '../notifications/jobs';
import { checkpointJob } from '../evidence/checkpoints';
import { retentionJob } from '../retention/job';
import type { Job } from './job';

export const jobs: Job[] = [
  projectionsJob,
  checkpointJob,
  retentionJob,
  embeddedUpkeepJob,
  signInCleanupJob,
  purgeMemosJob,
  detectAnomaliesJob,
  pruneBaselinesJob,
  importUpkeepJob,
  mcpSyncJob,
  ...notificationJobs,
];
