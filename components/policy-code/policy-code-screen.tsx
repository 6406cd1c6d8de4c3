'use client';

import { Download, Upload } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import { CopyButton } from '@/components/shared/copy-button';
import { PageHeader } from '@/components/shared/page-header';
import { PermissionButton } from '@/components/shared/permission-button';
import { QueryState } from '@/components/shared/query-state';
import { useUnsavedGuard } from '@/components/shared/unsaved-guard';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { Card } from '@/components/ui/card';
import { Checkbox } from '@/components/ui/checkbox';
import { Textarea } from '@/components/ui/textarea';
import { saveFile } from '@/lib/client/download';
import { useApi, useApiMutation } from '@/lib/client/hooks';
import { policyFileEndpoints } from '@/lib/contracts/policy-file';
import { PlanCard } from './plan-card';

const FILE_NAME = 'sluice.yaml';

export function PolicyCodeScreen(): ReactNode {
  const exported = useApi(policyFileEndpoints.export, {}, { refreshMs: 15_000 });
  const reread = async (): Promise<string | undefined> => (await exported.refetch()).data?.yaml;
  return (
    <>
      <PageHeader
        title="Policy as code"
        back={{ href: '/firewall/policies', label: 'Policies' }}
        description={
          <>
            Policies, rules and the tool registry as one YAML file. Keep it in your repository, check it in CI with{' '}
            <code>sluice policy test</code> and push it with <code>sluice policy apply</code>.
          </>
        }
      />
      <QueryState query={exported}>{({ yaml }) => <Editor saved={yaml} reread={reread} />}</QueryState>
    </>
  );
}

function Editor({ saved, reread }: { saved: string; reread: () => Promise<string | undefined> }): ReactNode {
  const [draft, setDraft] = useState<string>();
  /** The workspace's own text when the draft began, or was last applied. */
  const [base, setBase] = useState<string>();
  const [applied, setApplied] = useState<string>();
  const [prune, setPrune] = useState(false);
  const picker = useRef<HTMLInputElement>(null);
  const yaml = draft ?? saved;
  const plan = useApiMutation(policyFileEndpoints.plan, { inlineError: true, readOnly: true });
  const guard = useUnsavedGuard(yaml !== saved && yaml !== applied);

  const edit = (text: string): void => {
    if (draft === undefined) setBase(saved);
    setDraft(text);
    plan.reset();
  };
  const preview = (text: string): void => {
    void reread();
    plan.mutate({ body: { yaml: text, prune } });
  };
  const loadLatest = (): void => {
    setDraft(undefined);
    plan.reset();
  };
  const isOutdated = yaml !== saved && base !== undefined && base !== saved;
  const open = async (input: HTMLInputElement): Promise<void> => {
    const text = await input.files?.[0]?.text();
    input.value = '';
    if (text === undefined) return;
    edit(text);
    preview(text);
  };

  return (
    <div className="grid items-start gap-4 xl:grid-cols-2">
      {isOutdated && (
        <Callout
          tone="warning"
          title="This text is out of date"
          className="col-span-full"
          action={
            <Button size="sm" onClick={() => guard(loadLatest)}>
              Load the latest
            </Button>
          }
        >
          The workspace has changed since. Applying this text may undo that change, which the preview shows.
        </Callout>
      )}
      <Card
        title={FILE_NAME}
        actions={
          <>
            <CopyButton text={yaml} />
            <Button
              size="sm"
              icon={Download}
              onClick={() => saveFile(FILE_NAME, new Blob([yaml], { type: 'application/yaml' }))}
            >
              Download
            </Button>
            <PermissionButton
              permission="policies:write"
              size="sm"
              icon={Upload}
              onClick={() => picker.current?.click()}
            >
              Import a file
            </PermissionButton>
            <input
              ref={picker}
              hidden
              type="file"
              accept=".yaml,.yml,.json"
              onChange={(event) => void open(event.target)}
            />
          </>
        }
        footer={
          <>
            <div className="mr-auto">
              <Checkbox
                label="Delete policies and tools that the file leaves out"
                checked={prune}
                onCheckedChange={(checked) => {
                  setPrune(checked);
                  plan.reset();
                }}
              />
            </div>
            <PermissionButton
              permission="policies:write"
              variant={plan.data ? 'secondary' : 'primary'}
              loading={plan.isPending}
              onClick={() => preview(yaml)}
            >
              Preview changes
            </PermissionButton>
          </>
        }
      >
        <Textarea
          mono
          aria-label="Policy file"
          rows={26}
          wrap="off"
          value={yaml}
          onChange={(event) => edit(event.target.value)}
        />
      </Card>
      {plan.error && (
        <Callout tone="danger" title="This file cannot be used">
          {plan.error.message}
        </Callout>
      )}
      {plan.data && (
        <PlanCard
          plan={plan.data}
          request={plan.variables.body}
          onApplied={() => {
            setApplied(yaml);
            setBase(undefined);
            void reread().then(setBase);
            plan.reset();
          }}
        />
      )}
      {!plan.error && !plan.data && (
        <Callout>
          Edit or import the file, then preview it. Nothing changes until you have seen the differences and applied
          them.
        </Callout>
      )}
    </div>
  );
}
