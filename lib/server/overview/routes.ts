import { overviewEndpoints } from '@/lib/contracts/overview';
import { workspaceRoute } from '../http/route';
import { readOverview } from './overview';

export const overviewRoutes = [workspaceRoute(overviewEndpoints.get, ({ scope, query }) => readOverview(scope, query))];
