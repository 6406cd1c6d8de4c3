import { signInCleanupJob } from '../auth/cleanup-job';
import { embeddedUpkeepJob } from '../db/embedded/upkeep-job';
import type { Job } from './job';

export const jobs: Job[] = [embeddedUpkeepJob, signInCleanupJob];
