'use client';

import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Checkbox } from '@/components/ui/checkbox';
import { Input } from '@/components/ui/input';
import { type Option, Select } from '@/components/ui/select';
import { humanize } from '@/lib/client/format';
import { useApi } from '@/lib/client/hooks';
import { useWholeList } from '@/lib/client/use-whole-list';
import { auditEndpoints } from '@/lib/contracts/audit';
import { memberEndpoints } from '@/lib/contracts/members';

const RESOURCES = [
  'rule',
  'policy',
  'tool',
  'key',
  'member',
  'member_template',
  'token',
  'settings',
  'provider',
  'mcp_server',
  'notification_channel',
  'stream',
  'workspace',
  'freeze',
  'break_glass',
  'import',
  'export',
  'payload',
];

interface Filters {
  resource: string | null;
  resource_id: string | null;
  actor: string | null;
  weakens: 'true' | null;
  q: string | null;
}

export function resourceLabel(resource: string): string {
  return humanize(resource).replace(/^Mcp/, 'MCP');
}

/** A link may name a value that is not on offer. */
function optionsOf(all: string, values: string[], chosen: string | null, labelOf: (value: string) => string): Option[] {
  const offered = [...new Set(chosen ? [...values, chosen] : values)];
  return [{ value: '', label: all }, ...offered.map((value) => ({ value, label: labelOf(value) }))];
}

export function AuditFilters({
  filters,
  onChange,
}: {
  filters: Filters;
  onChange: (changed: Partial<Filters>) => void;
}): ReactNode {
  const members = useApi(memberEndpoints.list, { query: { limit: 1000 } }).data?.items ?? [];
  const everyone = useWholeList(auditEndpoints.list, { query: { resource: 'member' } }).data?.items ?? [];
  const present = new Set(members.map(({ email }) => email));
  return (
    <div className="flex flex-wrap items-center gap-x-3 gap-y-2">
      <Input
        type="search"
        aria-label="Search"
        placeholder="A name, an email or an id"
        maxLength={200}
        className="w-full sm:w-56"
        value={filters.q ?? ''}
        onChange={({ target }) => onChange({ q: target.value || null })}
      />
      <Select
        aria-label="Kind"
        className="w-36"
        value={filters.resource ?? ''}
        options={optionsOf('All kinds', RESOURCES, filters.resource, resourceLabel)}
        onValueChange={(resource) => onChange({ resource: resource || null })}
      />
      <Select
        aria-label="Changed by"
        className="w-48"
        value={filters.actor ?? ''}
        options={optionsOf('Anyone', [...present, ...everyone.map(({ name }) => name)], filters.actor, (email) =>
          present.has(email) ? email : `${email} (not a member)`,
        )}
        onValueChange={(actor) => onChange({ actor: actor || null })}
      />
      <Checkbox
        label="Only those that weaken a protection"
        checked={filters.weakens !== null}
        onCheckedChange={(checked) => onChange({ weakens: checked ? 'true' : null })}
      />
      {filters.resource_id && (
        <Button
          size="sm"
          icon={X}
          aria-label={`Stop filtering by ${filters.resource_id}`}
          onClick={() => onChange({ resource_id: null })}
        >
          {filters.resource_id}
        </Button>
      )}
    </div>
  );
}
