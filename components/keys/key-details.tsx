'use client';

import Link from 'next/link';
import type { ReactNode } from 'react';
import { DetailList, DetailSection } from '@/components/shared/detail-list';
import { Time } from '@/components/shared/time';
import { formatCount, formatUsd, humanize } from '@/lib/client/format';
import { useApi } from '@/lib/client/hooks';
import { links } from '@/lib/client/links';
import type { ResponseOf } from '@/lib/contracts/endpoint';
import type { keyEndpoints } from '@/lib/contracts/keys';
import { policyEndpoints } from '@/lib/contracts/policies';
import { KeyStatusBadge, ScopeList } from './key-badges';

const keyLink = (id: string | null): ReactNode =>
  id && (
    <Link href={links.key(id)} className="link font-mono text-xs">
      {id}
    </Link>
  );

export function KeyDetails({ agentKey: key }: { agentKey: ResponseOf<typeof keyEndpoints.get> }): ReactNode {
  const policy = useApi(policyEndpoints.get, key.policy_id ? { params: { id: key.policy_id } } : null).data;
  return (
    <>
      <DetailList
        details={[
          { label: 'Status', value: <KeyStatusBadge agentKey={key} /> },
          { label: 'Key', value: <span className="font-mono text-xs">{key.hint}</span> },
          { label: 'Id', value: <span className="font-mono text-xs">{key.id}</span> },
          { label: 'Policy', value: policy?.name ?? key.policy_id ?? 'The default policy' },
          { label: 'Template', value: key.template && humanize(key.template) },
          { label: 'Service account', value: key.service_account },
          {
            label: 'Owner',
            value: key.needs_owner
              ? `${key.owner ?? key.created_by} has left. Edit the key to name another.`
              : key.owner,
          },
          {
            label: 'User',
            value: key.user_id && (
              <Link href={links.person(key.user_id)} className="link">
                {key.user_id}
              </Link>
            ),
          },
          { label: 'Team', value: key.team },
          { label: 'Tenant', value: key.tenant_id },
          { label: 'Agent', value: key.agent_id },
          { label: 'Tools', value: key.read_only && 'Read-only tools only' },
          { label: 'Rows a call', value: key.max_rows !== null && formatCount(key.max_rows) },
          { label: 'Cost a day', value: key.max_usd_per_day !== null && formatUsd(key.max_usd_per_day) },
          {
            label: 'Denied calls',
            value: key.on_deny === 'continue' ? 'The model is told, and goes on' : 'The reply says so, and ends',
          },
          { label: 'Held calls', value: key.on_hold === 'reply' && 'The relay answers that approval is pending' },
          { label: 'Seconds to wait', value: key.hold_seconds },
          { label: 'Last used', value: <Time value={key.last_used_at} fallback="Never" /> },
          { label: 'Created', value: <Time value={key.created_at} /> },
          { label: 'Created by', value: key.created_by },
          { label: 'Expiry', value: <Time value={key.expires_at} fallback="Never" /> },
          { label: 'Revoked', value: key.revoked_at && <Time value={key.revoked_at} /> },
          { label: 'Rotated from', value: keyLink(key.lineage_id) },
          { label: 'Replaced by', value: keyLink(key.replaced_by) },
        ]}
      />
      <DetailSection title="Scopes">
        <ScopeList scopes={key.scopes} />
      </DetailSection>
      <Link href={links.events({ key_id: key.id })} className="link w-fit">
        See this key’s calls
      </Link>
    </>
  );
}
