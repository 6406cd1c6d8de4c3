'use client';

import { type ReactNode, useId } from 'react';
import { agreementOf } from '@/components/approvals/reviewer-strip';
import { StatRow } from '@/components/shared/stat-row';
import { Card } from '@/components/ui/card';
import { Checkbox } from '@/components/ui/checkbox';
import { Field } from '@/components/ui/field';
import { Input } from '@/components/ui/input';
import { Select } from '@/components/ui/select';
import { useCan } from '@/lib/client/account';
import { formatCount, formatPercent, formatUsd } from '@/lib/client/format';
import { useApi } from '@/lib/client/hooks';
import { providerEndpoints } from '@/lib/contracts/providers';
import { REVIEWER_SUMMARY_DAYS, reviewerEndpoints } from '@/lib/contracts/reviewer';
import type { Settings } from '@/lib/contracts/settings';
import { keepsContext } from '@/lib/engine/model/config-types';
import { useSettingsDraft } from './use-settings-draft';

const MODES = [
  { value: 'off', label: 'Off' },
  { value: 'advise', label: 'Advise approvers' },
  { value: 'release', label: 'Release calls' },
] as const;

function ReviewerFigures(): ReactNode {
  const summary = useApi(reviewerEndpoints.summary, useCan()('approvals:read') ? {} : null).data;
  if (!summary?.reviews) return null;
  const { agreed, ruled } = agreementOf(summary);
  const stats = [
    {
      label: `Reviews in ${REVIEWER_SUMMARY_DAYS} days`,
      value: formatCount(summary.reviews),
      hint: `${formatCount(summary.without_opinion)} gave no opinion`,
    },
    { label: 'Released', value: formatCount(summary.released) },
    {
      label: 'People agreed',
      value: ruled > 0 ? formatPercent(agreed / ruled) : '–',
      hint: `${formatCount(agreed)} of ${formatCount(ruled)} rulings`,
    },
    {
      label: 'Overruled releases',
      value: formatCount(summary.advised_release.rejected),
      hint: 'Advised, then refused',
    },
    { label: 'Cost', value: formatUsd(summary.cost_usd) },
  ];
  return (
    <div className="mb-5">
      <StatRow stats={stats} />
    </div>
  );
}

/** Those that providers name in full, and those that agents have called. */
function useModelNames(): string[] {
  const input = useCan()('providers:read') ? {} : null;
  const named = useApi(providerEndpoints.list, input).data?.items.flatMap(({ models }) => models) ?? [];
  const used =
    useApi(providerEndpoints.models, input).data?.items.flatMap(({ model, provider }) => (provider ? model : [])) ?? [];
  return [...new Set([...named.filter((model) => !/[*?]/.test(model)), ...used])];
}

export function ReviewerForm({ saved }: { saved: Settings }): ReactNode {
  const can = useCan();
  const modelsId = useId();
  const models = useModelNames();
  const { draft, set, errorAt, onSubmit, footer } = useSettingsDraft(saved, 'Save reviewer');
  const { reviewer } = draft;
  const model = (reviewer ?? saved.reviewer)?.model ?? '';
  return (
    <form id="reviewer" onSubmit={onSubmit}>
      <Card
        title="Reviewer"
        description="One of your models judges whether the user asked for a call that provenance alone holds. It never sees a tool’s result."
        footer={footer}
      >
        <ReviewerFigures />
        <fieldset disabled={!can('settings:write')} className="grid max-w-3xl min-w-0 gap-5 sm:grid-cols-2">
          <Field label="Reviewer’s mode" hint="Let it advise first, and see how often people agree.">
            <Select
              value={reviewer?.mode ?? 'off'}
              options={MODES}
              onValueChange={(mode) => set({ reviewer: mode === 'off' ? null : { model, mode } })}
            />
          </Field>
          {reviewer && (
            <>
              <Field
                label="Model"
                hint="Its provider is sent the user’s words and the redacted calls."
                error={errorAt('reviewer.model')}
              >
                <Input
                  required
                  list={modelsId}
                  value={model}
                  onChange={({ target }) => set({ reviewer: { ...reviewer, model: target.value } })}
                />
              </Field>
              <datalist id={modelsId}>
                {models.map((name) => (
                  <option key={name} value={name} />
                ))}
              </datalist>
              <Field
                label="Reviews a day"
                hint="Past this, people decide until midnight UTC."
                error={errorAt('reviews_per_day')}
              >
                <Input
                  type="number"
                  required
                  min={1}
                  value={draft.reviews_per_day || ''}
                  onChange={({ target }) => set({ reviews_per_day: Number(target.value) })}
                />
              </Field>
            </>
          )}
          <div className="sm:col-span-2">
            <Checkbox
              label="Keep context for approvers"
              hint="Approvers see what the user asked for and the sentence that planted a value. Messages and results are kept encrypted for a day, and deleted when this is turned off. A reviewer needs it."
              checked={keepsContext(draft)}
              disabled={reviewer !== null}
              onCheckedChange={(keep_context) => set({ keep_context })}
            />
          </div>
        </fieldset>
      </Card>
    </form>
  );
}
