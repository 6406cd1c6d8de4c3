'use client';

import type { ReactNode } from 'react';
import { PageHeader } from '@/components/shared/page-header';
import { QueryState } from '@/components/shared/query-state';
import { Card } from '@/components/ui/card';
import { useAccount } from '@/lib/client/account';
import { useApi, useApiMutation } from '@/lib/client/hooks';
import { settingsEndpoints } from '@/lib/contracts/settings';
import { workspaceEndpoints } from '@/lib/contracts/workspaces';
import { DeleteWorkspace } from './delete-workspace';
import { NameForm } from './name-form';
import { ReviewerForm } from './reviewer-form';
import { SettingsForm } from './settings-form';
import { SignInCard } from './sign-in-card';

export function SettingsScreen(): ReactNode {
  const { workspace } = useAccount();
  const settings = useApi(settingsEndpoints.get);
  const rename = useApiMutation(workspaceEndpoints.rename, { success: 'Workspace renamed' });
  return (
    <>
      <PageHeader
        title="Settings"
        description="A change applies from the next call, and is recorded in the audit log."
      />
      <Card title="Workspace" description={<span className="font-mono">{workspace.id}</span>}>
        <NameForm label="Workspace name" saved={workspace.name} permission="settings:write" mutation={rename} />
      </Card>
      <QueryState query={settings}>
        {(saved) => (
          <>
            <SettingsForm saved={saved} />
            <ReviewerForm saved={saved} />
          </>
        )}
      </QueryState>
      <SignInCard />
      <DeleteWorkspace />
    </>
  );
}
