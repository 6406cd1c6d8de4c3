import { getLiveness, getReadiness } from '@/lib/contracts/operations';
import { openRoute } from '../http/route';
import { requireReady } from './readiness';

export const operationsRoutes = [
  openRoute(getReadiness, async ({ runtime }) => {
    await requireReady(runtime);
    return { status: 'ok' as const };
  }),
  openRoute(getLiveness, () => ({ status: 'ok' as const })),
];
