import { invalidField } from '@/lib/contracts/errors';
import { MCP_LIMITS, type McpAuth, type McpServerChanges } from '@/lib/contracts/mcp-servers';
import type { Runtime } from '@/lib/server/decision/runtime';
import { checkOutboundUrl } from '@/lib/server/platform/outbound/check-url';
import { unmaskUrl } from '@/lib/server/platform/outbound/masked-url';
import { type Access, NO_ACCESS } from '@/lib/server/policy/mcp-review/access';

type Changes = Pick<McpServerChanges, 'url' | 'auth' | 'tenant_auth'>;

function checkTokenUrl(runtime: Runtime, auth: McpAuth | null | undefined, field: string): void {
  if (auth?.type === 'oauth_client_credentials') checkOutboundUrl(runtime, auth.token_url, `${field}.token_url`);
  if (auth?.type === 'oauth_per_user' && auth.issuer) checkOutboundUrl(runtime, auth.issuer, `${field}.issuer`);
}

/** Otherwise whoever may edit a server could read its stored credentials by pointing it at a host of their own. */
function checkMove(before: Access, { url, auth, tenant_auth = {} }: Changes): void {
  if (!url || !before.url || new URL(url).origin === new URL(before.url).origin) return;
  const mend =
    'must be given again (or null) when the URL moves to another host, since stored credentials do not follow it';
  if (auth === undefined && before.auth.type !== 'none') throw invalidField('auth', mend);
  const [kept] = before.tenants.find(([tenantId]) => !Object.hasOwn(tenant_auth, tenantId)) ?? [];
  if (kept) throw invalidField(`tenant_auth.${kept}`, mend);
}

export function nextAccess(runtime: Runtime, transport: string, before: Access, changes: Changes): Access {
  const { url = before.url, auth = before.auth, tenant_auth = {} } = changes;
  if (transport === 'stdio') {
    const given = (['url', 'auth', 'tenant_auth'] as const).find((field) => changes[field]);
    if (given) throw invalidField(given, 'does not apply to a local server; remove it');
    return before;
  }
  if (!url) throw invalidField('url', 'is required');
  if (changes.url) checkOutboundUrl(runtime, url, 'url');
  checkTokenUrl(runtime, changes.auth, 'auth');
  checkMove(before, changes);

  const tenants = new Map(before.tenants);
  for (const [tenantId, tenantAuth] of Object.entries(tenant_auth)) {
    if (tenantAuth?.type === 'oauth_per_user')
      throw invalidField(`tenant_auth.${tenantId}.type`, 'is for the whole server; set it in auth');
    checkTokenUrl(runtime, tenantAuth, `tenant_auth.${tenantId}`);
    if (tenantAuth) tenants.set(tenantId, tenantAuth);
    else tenants.delete(tenantId);
  }
  if (tenants.size > MCP_LIMITS.tenants)
    throw invalidField('tenant_auth', `takes at most ${MCP_LIMITS.tenants} tenants`);
  return { url: changes.url ? unmaskUrl(url, before.url) : url, auth: auth ?? NO_ACCESS.auth, tenants: [...tenants] };
}
