import { type Follower, followLog } from '@/lib/server/decision/ledger/follow';
import type { Runtime } from '@/lib/server/decision/runtime';
import type { Job } from '@/lib/server/platform/jobs/job';
import { projectApprovals } from './approvals';
import { projectDiscoveredTools } from './discovered-tools';
import { indexTerms } from './index-terms';
import { projectRollups } from './rollups';
import { projectRuns } from './runs';

const PROJECTIONS = 'projections';

const project: Follower = async (tx, workspaceId, entries) => {
  for (const projection of [indexTerms, projectRuns, projectRollups, projectDiscoveredTools, projectApprovals])
    await projection(tx, workspaceId, entries);
};

/** Per workspace: the catch-up under way, and the one that those who came during it share. */
const underWay = new Map<string, { running: Promise<void>; next?: Promise<void> }>();

function catchUpHere(runtime: Runtime, workspaceId: string): Promise<void> {
  const current = underWay.get(workspaceId);
  if (current)
    return (current.next ??= current.running.catch(() => undefined).then(() => catchUpHere(runtime, workspaceId)));
  const running = followLog(runtime, PROJECTIONS, project, workspaceId).finally(() => underWay.delete(workspaceId));
  underWay.set(workspaceId, { running });
  return running;
}

/** Brings the tables that the console reads up to the log, so that a reader sees everything that was answered. */
export async function catchUp(runtime: Runtime, workspaceId: string): Promise<void> {
  if (!(await runtime.background?.catchUp(workspaceId))) await catchUpHere(runtime, workspaceId);
}

export const projectionsJob: Job<Runtime> = {
  name: PROJECTIONS,
  everyMs: 1000,
  run: (runtime) => followLog(runtime, PROJECTIONS, project),
};
