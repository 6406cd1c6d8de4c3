import { accessReviewEndpoints } from '@/lib/contracts/access-review';
import { noteAccess } from '@/lib/server/decision/note-access';
import { workspaceRoute } from '@/lib/server/decision/route';
import { reviewAccess } from './access-review';
import { reviewCsv } from './review-csv';

export const accessReviewRoutes = [
  workspaceRoute(accessReviewEndpoints.get, ({ scope, query }) => reviewAccess(scope, query.window)),
  workspaceRoute(accessReviewEndpoints.export, async ({ scope, query }) => {
    await noteAccess(scope, 'export_access_review', 'exported the access review', { window_seconds: query.window });
    return reviewCsv(await reviewAccess(scope, query.window));
  }),
];
