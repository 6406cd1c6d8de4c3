import { purgeCarryoversJob } from '@/lib/server/decision/carryovers/purge-job';
import { projectionsJob } from '@/lib/server/decision/projections/catch-up';
import type { Runtime } from '@/lib/server/decision/runtime';
import { signInCleanupJob } from '@/lib/server/identity/auth/cleanup-job';
import { purgeWorkspacesJob } from '@/lib/server/identity/workspaces/purge';
import { detectAnomaliesJob, pruneBaselinesJob } from '@/lib/server/insight/anomalies/jobs';
import { indexArgumentsJob } from '@/lib/server/insight/argument-search/segments';
import { checkpointJob } from '@/lib/server/insight/evidence/checkpoints';
import { importUpkeepJob } from '@/lib/server/insight/imports/job';
import { notificationJobs } from '@/lib/server/insight/notifications/jobs';
import { retentionJob } from '@/lib/server/insight/retention/job';
import { streamsJob } from '@/lib/server/insight/streams/job';
import { embeddedUpkeepJob } from '@/lib/server/platform/db/embedded/upkeep-job';
import type { Job } from '@/lib/server/platform/jobs/job';

export const backgroundJobs: Job<Runtime>[] = [
  projectionsJob,
  indexArgumentsJob,
  checkpointJob,
  retentionJob,
  embeddedUpkeepJob,
  signInCleanupJob,
  purgeCarryoversJob,
  purgeWorkspacesJob,
  detectAnomaliesJob,
  pruneBaselinesJob,
  importUpkeepJob,
  ...notificationJobs,
  streamsJob,
];
