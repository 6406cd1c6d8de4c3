'use client';

import { Users } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { PermissionButton } from '@/components/shared/permission-button';
import { QueryState } from '@/components/shared/query-state';
import { useConfirm } from '@/components/ui/confirm-dialog';
import { useCan } from '@/lib/client/account';
import { useApi, useApiMutation } from '@/lib/client/hooks';
import { type MemberTemplate, memberTemplateEndpoints } from '@/lib/contracts/login';
import { OpenTemplateDialog } from './open-template-dialog';

export function describeTemplate({ mode, lifetime_days: days }: MemberTemplate): string {
  const lifetime = `A key lasts up to ${days} ${days === 1 ? 'day' : 'days'}`;
  return mode === 'observe' ? `${lifetime}, and only observes.` : `${lifetime}.`;
}

function OpenTemplate({ template }: { template: MemberTemplate }): ReactNode {
  const confirm = useConfirm();
  const close = useApiMutation(memberTemplateEndpoints.close, { success: 'Template closed' });

  async function askToClose(): Promise<void> {
    const description = 'Members can take no more keys from it. The keys that they have go on working.';
    if (await confirm({ title: `Close ${template.name}?`, description, confirmLabel: 'Close template' }))
      close.mutate({ params: { id: template.id } });
  }

  return (
    <li className="flex items-center justify-between gap-3 px-3 py-2">
      <div className="min-w-0">
        <div className="font-medium wrap-anywhere">{template.name}</div>
        <div className="text-xs text-fg-muted">
          {describeTemplate(template)} {template.group_ids.length > 0 && 'For some groups only.'}
        </div>
      </div>
      <PermissionButton permission="keys:write" size="sm" loading={close.isPending} onClick={() => void askToClose()}>
        Close
      </PermissionButton>
    </li>
  );
}

export function MemberTemplates(): ReactNode {
  const templates = useApi(memberTemplateEndpoints.list, { query: { all: String(useCan()('keys:read')) } });
  const [opening, setOpening] = useState(false);
  return (
    <div className="flex max-w-lg flex-col gap-3">
      <QueryState query={templates}>
        {({ items }) =>
          items.length === 0 ? (
            <p className="text-fg-muted">No template is open, so only an Admin can make keys.</p>
          ) : (
            <ul aria-label="Templates open to members" className="divide-y rounded-lg border">
              {items.map((template) => (
                <OpenTemplate key={template.id} template={template} />
              ))}
            </ul>
          )
        }
      </QueryState>
      <PermissionButton permission="keys:write" icon={Users} className="self-start" onClick={() => setOpening(true)}>
        Open a template
      </PermissionButton>
      {opening && <OpenTemplateDialog onClose={() => setOpening(false)} />}
    </div>
  );
}
