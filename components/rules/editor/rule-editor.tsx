'use client';

import { useRouter } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import { flushSync } from 'react-dom';
import { BacktestPanel } from '@/components/backtest/backtest-panel';
import { BudgetUsage } from '@/components/budgets/budget-usage';
import { PageHeader } from '@/components/shared/page-header';
import { PermissionButton } from '@/components/shared/permission-button';
import { useUnsavedGuard } from '@/components/shared/unsaved-guard';
import { Callout } from '@/components/ui/callout';
import { Card } from '@/components/ui/card';
import { Field } from '@/components/ui/field';
import { Tabs } from '@/components/ui/tabs';
import { Textarea } from '@/components/ui/textarea';
import { useCan } from '@/lib/client/account';
import { useApiMutation } from '@/lib/client/hooks';
import { links } from '@/lib/client/links';
import { problemAt } from '@/lib/client/request-error';
import { useHotkey } from '@/lib/client/use-hotkey';
import { useWholeList } from '@/lib/client/use-whole-list';
import { keyEndpoints } from '@/lib/contracts/keys';
import { patchBetween } from '@/lib/contracts/patch';
import type { PolicyView } from '@/lib/contracts/policies';
import { isBudget } from '@/lib/contracts/rule-spec';
import { ruleEndpoints, type RuleView } from '@/lib/contracts/rules';
import { toolEndpoints } from '@/lib/contracts/tools';
import { RuleMenu } from '../rule-menu';
import { useMayStopEverything } from '../stops-everything';
import { TestPanel } from '../test-panel/test-panel';
import { Builder } from './builder';
import { EditorContext, TOOL_NAMES_LIST } from './context';
import type { Draft } from './draft';
import { SummaryCard } from './summary-card';
import { useDraft } from './use-draft';

const SUBJECTS_SHOWN = 100;
const UNFINISHED = /^(is required|must not be empty|Give )/;

interface RuleEditorProps {
  initial: Draft;
  saved?: RuleView;
  policies: PolicyView[];
  notice?: ReactNode;
  onSaved?: (rule: RuleView) => void;
}

export function RuleEditor({ initial, saved, policies, notice, onSaved }: RuleEditorProps): ReactNode {
  const router = useRouter();
  const can = useCan();
  const mayStopEverything = useMayStopEverything();
  const { draft, set, setKind, json, setJson, jsonError, spec, problems, dirty } = useDraft(initial);
  const [tab, setTab] = useState<'builder' | 'json'>('builder');
  const [submitted, setSubmitted] = useState(false);
  const tools = useWholeList(toolEndpoints.list).data?.items ?? [];
  const keys = useWholeList(keyEndpoints.list, undefined, can('keys:read')).data?.items ?? [];
  const policyId = draft.policy_id ?? policies.find(({ is_default }) => is_default)?.id ?? '';

  const create = useApiMutation(ruleEndpoints.create, {
    success: 'Rule created',
    onSuccess: ({ id }) => router.replace(links.rule(id)),
  });
  const update = useApiMutation(ruleEndpoints.update, { success: 'Rule saved', onSuccess: onSaved });
  useUnsavedGuard(dirty && !create.isSuccess);

  async function save(): Promise<void> {
    flushSync(() => setSubmitted(true));
    document.querySelector('[data-field-error]')?.scrollIntoView({ block: 'center' });
    if (!spec || problems.length > 0 || !can('policies:write') || !(create.isIdle || create.isError)) return;
    if (!(await mayStopEverything(spec, saved))) return;
    const rule = { ...spec, policy_id: policyId };
    if (saved) update.mutate({ params: { id: saved.id }, body: patchBetween(initial, rule) });
    else create.mutate({ body: rule });
  }
  useHotkey('mod+s', () => void save());

  // Nobody is told off for a field that they have not reached yet.
  const shown = submitted || tab === 'json' ? problems : problems.filter(({ message }) => !UNFINISHED.test(message));
  const allProblems = shown.map(({ field, message }) => `${field}: ${message}`).join('; ');
  const rules = spec && [{ ...spec, policy_id: policyId, id: saved?.id }];
  const jsonTab = (
    <Field
      label="Rule JSON"
      hint="The body of POST /api/workspace/firewall/rules."
      error={jsonError ?? (allProblems || undefined)}
    >
      <Textarea
        mono
        rows={28}
        readOnly={!can('policies:write')}
        value={json}
        onChange={({ target }) => setJson(target.value)}
      />
    </Field>
  );
  const builderTab = jsonError ? (
    <Callout tone="warning" title="Mend the JSON first, so that none of it is lost">
      {jsonError}
    </Callout>
  ) : (
    <Builder policies={policies} policyId={policyId} readOnly={!can('policies:write')} />
  );

  return (
    <EditorContext value={{ draft, set, setKind, tools, keys, errorAt: (field) => problemAt(shown, field) }}>
      <PageHeader
        title={saved?.label ?? 'New rule'}
        back={{ href: '/firewall/rules', label: 'Rules' }}
        actions={saved && <RuleMenu rule={saved} onDeleted={() => router.replace('/firewall/rules')} />}
      />
      {notice}
      {saved?.enabled && isBudget(saved) && (
        <Card title="Use against the limit" description="Of the rule as it is saved, fullest first.">
          <div tabIndex={0} role="group" aria-label="Subjects" className="max-h-64 overflow-y-auto">
            <BudgetUsage ruleId={saved.id} shown={SUBJECTS_SHOWN} />
          </div>
        </Card>
      )}
      <div className="grid items-start gap-4 xl:grid-cols-[minmax(0,1fr)_24rem]">
        <Tabs
          label="Editor"
          className="min-w-0"
          value={tab}
          onValueChange={setTab}
          tabs={[
            { value: 'builder', label: 'Builder', content: builderTab },
            { value: 'json', label: 'JSON', content: jsonTab },
          ]}
        />
        <div className="flex min-w-0 flex-col gap-4 xl:sticky xl:top-4 xl:mt-13 xl:max-h-[calc(100dvh-6rem)] xl:overflow-y-auto *:shrink-0">
          <SummaryCard spec={spec} policy={policies.find(({ id }) => id === policyId)} ruleId={saved?.id} />
          <TestPanel policyId={policyId} rule={rules?.[0]} />
        </div>
      </div>
      <BacktestPanel
        policyId={policyId}
        // A rule that is off is tried as if it were on, since it would otherwise match nothing.
        rules={rules?.map((rule) => ({ ...rule, enabled: true }))}
        disabledReason={spec ? undefined : 'Complete the rule to backtest it.'}
      />
      <div className="sticky bottom-3 z-10 flex flex-row-reverse items-center justify-end gap-3 rounded-lg border bg-raised p-2 shadow-overlay">
        {submitted && (jsonError ?? allProblems) ? (
          <p role="alert" className="line-clamp-2 text-xs wrap-anywhere text-danger">
            The rule is not saved yet.{' '}
            <span className="[main:has([data-field-error])_&]:hidden">{jsonError ?? allProblems}</span>
          </p>
        ) : (
          <p className="text-xs text-fg-muted">
            {dirty || !saved ? 'Once saved, it applies from the next call.' : 'No unsaved changes.'}
          </p>
        )}
        <PermissionButton
          permission="policies:write"
          variant="primary"
          disabled={Boolean(saved) && !dirty}
          loading={create.isPending || update.isPending}
          onClick={() => void save()}
        >
          {saved ? 'Save changes' : 'Create rule'}
        </PermissionButton>
      </div>
      <datalist id={TOOL_NAMES_LIST}>
        {tools.map(({ tool_id }) => (
          <option key={tool_id} value={tool_id} />
        ))}
      </datalist>
    </EditorContext>
  );
}
