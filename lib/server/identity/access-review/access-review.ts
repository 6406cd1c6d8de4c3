import { type AccessReview, accessReviewEndpoints } from '@/lib/contracts/access-review';
import type { AgentKey } from '@/lib/contracts/keys';
import type { ToolSpec } from '@/lib/engine/model/config-types';
import { CODING_AGENTS_SCOPE } from '@/lib/engine/tools/built-ins';
import { compileScopes, isInCodingAgentsScope, requiredScopes } from '@/lib/engine/tools/scopes';
import { catchUp } from '@/lib/server/decision/projections/catch-up';
import type { Scope } from '@/lib/server/decision/scope';
import { tokenView } from '@/lib/server/identity/auth/token-standing';
import { keyView } from '@/lib/server/identity/keys/key-record';
import { readKeyStates } from '@/lib/server/identity/keys/key-states';
import { readLastUses } from '@/lib/server/identity/keys/last-use';
import { memberView, WITH_NAME } from '@/lib/server/identity/members/member-record';

const HOUR_SECONDS = 3600;

/** The totals do not say which kind of model call was made, so any one counts for every model scope. */
const MODEL_SCOPES = ['model:chat', 'model:embeddings'];

interface Use {
  calls: number;
  needed: Set<string>;
}

const lineOf = ({ id, lineage_id }: AgentKey): string => lineage_id ?? id;

/** By line of rotation, so that a key rotated yesterday does not look idle. */
async function readUse(
  { runtime: { db }, workspaceId }: Scope,
  keys: AgentKey[],
  since: number,
): Promise<Map<string, Use>> {
  const rows = await db.$queryRaw<{ value: string; calls: number }[]>`
    SELECT value, sum(allow::bigint + audit + sanitize + pending_approval + deny)::float8 AS calls FROM rollups
    WHERE workspace_id = ${workspaceId} AND dimension = 'key_tool' AND bucket_seconds = ${HOUR_SECONDS}
      AND bucket > ${since - HOUR_SECONDS * 1000} AND last_at >= ${since}
    GROUP BY value`;
  const tools = await db.tool.findMany({ where: { workspace_id: workspaceId }, select: { tool_id: true, spec: true } });
  const specs = new Map(tools.map(({ tool_id, spec }) => [tool_id, spec as Partial<ToolSpec>]));
  const lines = new Map(keys.map((key) => [key.id, lineOf(key)]));
  const uses = new Map<string, Use>();
  for (const { value, calls } of rows) {
    const [, keyId = '', tool = ''] = /^(\S+) (.*)$/s.exec(value) ?? [];
    const line = lines.get(keyId) ?? keyId;
    const use = uses.get(line) ?? { calls: 0, needed: new Set() };
    uses.set(line, use);
    use.calls += calls;
    for (const scope of tool.startsWith('model:') ? MODEL_SCOPES : requiredScopes(tool, specs.get(tool)))
      use.needed.add(scope);
    if (specs.has(tool) && isInCodingAgentsScope(tool, { ...specs.get(tool), tool_id: tool }))
      use.needed.add(CODING_AGENTS_SCOPE);
  }
  return uses;
}

/** A blocking scope is at work even when no call tests it. */
function unusedScopes(scopes: string[], needed: string[]): string[] {
  return scopes.filter((scope) => !scope.endsWith('_blocked') && !needed.some(compileScopes([scope]).grants));
}

export async function reviewAccess(scope: Scope, windowSeconds: number): Promise<AccessReview> {
  const { runtime, workspaceId: workspace_id } = scope;
  const { db } = runtime;
  await catchUp(runtime, workspace_id);
  const lastUse = await readLastUses(scope);
  const inOrder = { where: { workspace_id }, orderBy: { id: 'asc' } } as const;
  const members = await db.membership.findMany({ ...inOrder, include: WITH_NAME });
  const tokens = await db.accessToken.findMany({ ...inOrder, include: { membership: true } });
  const keys = (await db.agentKey.findMany(inOrder)).map(keyView).map(await readKeyStates(scope));
  const uses = await readUse(scope, keys, Date.now() - windowSeconds * 1000);
  return accessReviewEndpoints.get.response.parse({
    members: members.map(memberView),
    tokens: tokens
      .filter(({ expires_at }) => !expires_at || expires_at > new Date())
      .map((token) => ({ ...tokenView(token), owner: token.membership.email })),
    keys: keys
      .filter(({ status }) => status === 'active')
      .map((key) => {
        const { calls = 0, needed = [] } = uses.get(lineOf(key)) ?? {};
        return {
          ...key,
          calls,
          last_used_at: lastUse.get(key.id) ?? null,
          unused_scopes: unusedScopes(key.scopes, [...needed]),
        };
      }),
  });
}
