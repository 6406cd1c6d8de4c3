'use client';

import { type FormEvent, type ReactNode, useState } from 'react';
import { ScopeList } from '@/components/keys/key-badges';
import { PermissionButton } from '@/components/shared/permission-button';
import { Step } from '@/components/shared/step';
import { useCan } from '@/lib/client/account';
import { plural } from '@/lib/client/format';
import { useApiMutation } from '@/lib/client/hooks';
import { connectEndpoints, type Observations } from '@/lib/contracts/connect';
import type { AgentKey } from '@/lib/contracts/keys';
import { NO_CHOICES, planAdoption } from './adoption';
import { ToolReview } from './tool-review';

interface RegisterToolsProps {
  number: number;
  agentKey: AgentKey;
  observed: Observations;
}

/** One step registers what the key's agent called or offered, and gives the key the scopes for it. */
export function RegisterTools({ number, agentKey, observed }: RegisterToolsProps): ReactNode {
  const can = useCan();
  const [choices, setChoices] = useState(NO_CHOICES);
  const adopt = useApiMutation(connectEndpoints.adopt, { success: 'Saved. It applies from the next call.' });
  const narrow = agentKey.mode === 'observe';
  const adoption = planAdoption(observed, [agentKey], choices, { narrow, mayRelax: can('tools:relax') });
  const { tools, keys } = adoption;
  const scopes = keys[0]?.scopes.filter((scope) => narrow || !agentKey.scopes.includes(scope));
  const isDone = tools.length === 0 && !scopes;

  function submit(event: FormEvent): void {
    event.preventDefault();
    adopt.mutate({ body: { tools, keys: can('keys:write') ? keys : [] } });
  }

  return (
    <Step number={number} done={isDone && observed.tools.length > 0} title="Register its tools">
      {observed.tools.length === 0 ? (
        <p className="text-fg-muted">The tools that it calls, or offers to a model, are listed here.</p>
      ) : (
        <form onSubmit={submit} className="flex flex-col gap-3">
          <ToolReview observed={observed} adoption={adoption} narrow={narrow} choices={choices} onChange={setChoices} />
          {scopes && (
            <div className="flex flex-col gap-1">
              <p className="text-fg-muted">
                {narrow ? 'The key gets the least scopes that cover them' : 'The key gains these scopes'}
                {can('keys:write') ? ':' : ', once an Admin takes this step:'}
              </p>
              <ScopeList scopes={scopes} />
            </div>
          )}
          {!isDone && (
            <PermissionButton
              permission={tools.length > 0 ? 'tools:write' : 'keys:write'}
              type="submit"
              variant="primary"
              className="self-start"
              loading={adopt.isPending}
            >
              {tools.length > 0 ? `Register ${plural(tools.length, 'tool')}` : 'Use these scopes'}
            </PermissionButton>
          )}
        </form>
      )}
    </Step>
  );
}
