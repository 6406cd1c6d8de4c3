'use client';

import { Plus, ShieldCheck, ShieldPlus } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { RuleStateBadge } from '@/components/rules/rule-state-badge';
import { PermissionButton } from '@/components/shared/permission-button';
import { QueryState } from '@/components/shared/query-state';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { useApi, useApiMutation } from '@/lib/client/hooks';
import { links } from '@/lib/client/links';
import type { PolicyView } from '@/lib/contracts/policies';
import { type PresetView, ruleEndpoints } from '@/lib/contracts/rules';

function PresetRow({
  preset: { id, label, description, tightening, state, rule },
  policy,
}: {
  preset: PresetView;
  policy: PolicyView;
}): ReactNode {
  const add = useApiMutation(ruleEndpoints.addPreset, { success: 'Preset added' });
  const tighten = useApiMutation(ruleEndpoints.tightenPreset, { success: 'Tightened. The history can undo it.' });
  const [action, verb, icon] = state === 'missing' ? [add, 'Add', Plus] : [tighten, 'Tighten', ShieldPlus];
  return (
    <li className="flex items-center gap-4 px-4 py-3">
      <div className="min-w-0 flex-1">
        <div className="flex flex-wrap items-center gap-2 font-medium">
          {rule ? (
            <Link href={links.rule(rule.id)} className="hover:underline">
              {rule.label}
            </Link>
          ) : (
            label
          )}
          {rule && <RuleStateBadge rule={rule} policy={policy} />}
        </div>
        <p className="mt-0.5 text-xs text-fg-muted">
          {rule?.summary ?? description} {state === 'standard' && `Once tightened: ${tightening}`}
        </p>
      </div>
      {state === 'tightened' ? (
        <Badge tone="success" icon={ShieldCheck}>
          Tightened
        </Badge>
      ) : (
        <PermissionButton
          permission="policies:write"
          size="sm"
          icon={icon}
          aria-label={`${verb} ${label}`}
          loading={action.isPending}
          onClick={() => action.mutate({ params: { id: policy.id, preset: id } })}
        >
          {verb}
        </PermissionButton>
      )}
    </li>
  );
}

export function PresetsCard({ policy }: { policy: PolicyView }): ReactNode {
  const presets = useApi(ruleEndpoints.presets, { params: { id: policy.id } });
  return (
    <Card flush title="Presets" description="Each is an ordinary rule, which you can also edit.">
      <QueryState query={presets}>
        {({ items }) => (
          <ul className="divide-y">
            {items.map((preset) => (
              <PresetRow key={preset.id} preset={preset} policy={policy} />
            ))}
          </ul>
        )}
      </QueryState>
    </Card>
  );
}
