'use client';

import { Unplug } from 'lucide-react';
import { useQueryState } from 'nuqs';
import { type ReactNode, useState } from 'react';
import { describeTemplate } from '@/components/keys/member-templates';
import { DetailList } from '@/components/shared/detail-list';
import { EmptyState } from '@/components/shared/empty-state';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { Field } from '@/components/ui/field';
import { Select } from '@/components/ui/select';
import { Skeleton } from '@/components/ui/skeleton';
import { useAccount } from '@/lib/client/account';
import { openWorkspace } from '@/lib/client/current-workspace';
import { useApi, useApiMutation } from '@/lib/client/hooks';
import { consentEndpoints, type ConsentRequest } from '@/lib/contracts/mcp-sign-in';

function Consent({ id, asked }: { id: string; asked: ConsentRequest }): ReactNode {
  const { client_name, redirect_host, is_local, publisher, server, templates, obstacle } = asked;
  const { user, workspace, workspaces } = useAccount();
  const [chosenId, setChosenId] = useState<string>();
  const template = templates.find((one) => one.id === chosenId) ?? templates[0];
  const answer = useApiMutation(consentEndpoints.answer, {
    readOnly: true,
    onSuccess: ({ continue_at }) => location.assign(continue_at),
  });
  const send = (allow: boolean): void => answer.mutate({ params: { id }, body: { allow, template_id: template?.id } });
  // An app's own scheme opens the app, and leaves this page where it is.
  if (answer.isSuccess) return <p role="status">Go back to your MCP client. You can close this tab.</p>;

  return (
    <>
      <h1 className="text-lg font-semibold wrap-anywhere">
        Let “<bdi>{client_name}</bdi>” use tools as you?
      </h1>
      <DetailList
        details={[
          { label: 'You', value: user.email },
          { label: 'Tools of', value: server ?? 'All MCP servers' },
          { label: 'Returns to', value: is_local ? `An app on this machine (${redirect_host})` : redirect_host },
          ...(publisher ? [{ label: 'Described by', value: publisher }] : []),
        ]}
      />
      <Field label="Workspace">
        <Select
          value={workspace.id}
          options={workspaces.map((one) => ({ value: one.id, label: one.name }))}
          onValueChange={(chosen) => openWorkspace(chosen, location.href)}
        />
      </Field>
      {template && (
        <Field label="Access" hint={describeTemplate(template)}>
          <Select
            value={template.id}
            options={templates.map((one) => ({ value: one.id, label: one.name }))}
            onValueChange={setChosenId}
          />
        </Field>
      )}
      <Callout tone={obstacle ? 'danger' : 'warning'}>
        {obstacle ?? 'A client chooses its own name. Allow it only if you have just asked it to connect.'}
      </Callout>
      <div className="flex justify-end gap-2">
        <Button disabled={answer.isPending} onClick={() => send(false)}>
          Refuse
        </Button>
        <Button variant="primary" disabled={!template} loading={answer.isPending} onClick={() => send(true)}>
          Allow
        </Button>
      </div>
    </>
  );
}

export function ConsentScreen(): ReactNode {
  const [id] = useQueryState('request');
  const { data, error } = useApi(consentEndpoints.read, id ? { params: { id } } : null);
  if (id && data) return <Consent id={id} asked={data} />;
  if (id && !error) return <Skeleton className="h-64" />;
  const description = error?.message ?? 'Start from your MCP client, which opens this page.';
  return <EmptyState icon={Unplug} title="Nothing to allow" description={description} />;
}
