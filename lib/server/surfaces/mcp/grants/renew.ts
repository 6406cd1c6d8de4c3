import { setTimeout as sleep } from 'node:timers/promises';
import { refreshAuthorization } from '@modelcontextprotocol/client';
import type { PerUserAuth } from '@/lib/contracts/mcp-servers';
import type { Runtime } from '@/lib/server/decision/runtime';
import type { McpGrant } from '@/lib/server/platform/db/generated/client';
import { UpstreamError } from '@/lib/server/platform/outbound/upstream-error';
import { describeOAuthFailure } from '../upstream/credentials';
import { clientOf, type Grant, grants, toGrant } from './grant';
import { ISSUER_TIMEOUT_MS, issuerFetch, oauthCodeOf } from './issuer-requests';
import { holderOf } from './sealed';

const LEASE_MS = 3 * ISSUER_TIMEOUT_MS;
const POLL_MS = 100;
/** The second is GitHub's word for the first. */
const ENDED = ['invalid_grant', 'bad_refresh_token'];

/** Null when the grant is over. */
async function refresh(runtime: Runtime, { terms, refresh_token }: Grant, auth: PerUserAuth): Promise<Grant | null> {
  if (!refresh_token) return null;
  try {
    const tokens = await refreshAuthorization(terms.metadata.issuer, {
      metadata: terms.metadata,
      resource: terms.resource,
      clientInformation: clientOf(terms, auth),
      refreshToken: refresh_token,
      fetchFn: issuerFetch(runtime),
    });
    return toGrant(terms, tokens);
  } catch (error) {
    const code = oauthCodeOf(error) ?? '';
    // An Admin can mend a given client's secret, and its grants then go on.
    if (ENDED.includes(code) || (code === 'invalid_client' && terms.registered)) return null;
    throw new UpstreamError(`Your sign-in there could not be renewed: ${describeOAuthFailure(error)}`, 'not_run');
  }
}

/**
 * An issuer that rotates refresh tokens ends the grant when one is used twice, so one replica alone may spend it.
 * That takes a lease and not a lock, which would keep a database connection for as long as the issuer takes.
 */
async function renewOrWait(runtime: Runtime, row: McpGrant, grant: Grant, auth: PerUserAuth): Promise<void> {
  const { mcpGrant } = runtime.db;
  const unchanged = { ...holderOf(row), sealed: row.sealed };
  for (;;) {
    const { count } = await mcpGrant.updateMany({
      where: { ...unchanged, OR: [{ renewing_until: null }, { renewing_until: { lt: new Date() } }] },
      data: { renewing_until: new Date(Date.now() + LEASE_MS) },
    });
    if (count > 0) break;
    if (!(await mcpGrant.count({ where: unchanged }))) return;
    await sleep(POLL_MS);
  }
  let { sealed } = row;
  try {
    const renewed = await refresh(runtime, grant, auth);
    sealed = renewed && grants.seal(runtime.keyring, row, renewed);
  } finally {
    await mcpGrant.updateMany({ where: unchanged, data: { sealed, renewing_until: null } });
  }
}

const underWay = new Map<string | null, Promise<void>>();

/** Returns once the row no longer holds this version of the grant: it is renewed, ended or gone. */
export function renew(runtime: Runtime, row: McpGrant, grant: Grant, auth: PerUserAuth): Promise<void> {
  const renewal =
    underWay.get(row.sealed) ?? renewOrWait(runtime, row, grant, auth).finally(() => underWay.delete(row.sealed));
  underWay.set(row.sealed, renewal);
  return renewal;
}
