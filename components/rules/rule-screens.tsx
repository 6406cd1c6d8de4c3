'use client';

import { useParams, useSearchParams } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import { QueryState } from '@/components/shared/query-state';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { useApi } from '@/lib/client/hooks';
import { useWholeList } from '@/lib/client/use-whole-list';
import { policyEndpoints, type PolicyView } from '@/lib/contracts/policies';
import { ruleEndpoints, type RuleView } from '@/lib/contracts/rules';
import { BLANK_DRAFT, type Draft, draftOf, parseDraft } from './editor/draft';
import { RuleEditor } from './editor/rule-editor';

function readLink(text: string | null): { initial: Draft; notice?: ReactNode } {
  try {
    return { initial: text ? parseDraft(text) : BLANK_DRAFT };
  } catch (error) {
    const notice = (
      <Callout tone="warning" title="The draft in this link could not be read">
        {(error as Error).message}
      </Callout>
    );
    return { initial: BLANK_DRAFT, notice };
  }
}

export function NewRuleScreen(): ReactNode {
  const text = useSearchParams().get('draft');
  const policies = useWholeList(policyEndpoints.list);
  return (
    <QueryState query={policies}>
      {({ items }) => <RuleEditor key={text} policies={items} {...readLink(text)} />}
    </QueryState>
  );
}

/** The editor keeps the version that it opened, so that someone else's save never wipes what is being typed. */
function SavedRuleEditor({ latest, policies }: { latest: RuleView; policies: PolicyView[] }): ReactNode {
  const [opened, setOpened] = useState(latest);
  const notice = latest.updated_at > opened.updated_at && (
    <Callout
      tone="warning"
      title="This rule has changed since you opened it"
      action={
        <Button size="sm" onClick={() => setOpened(latest)}>
          Load the latest
        </Button>
      }
    >
      Saving replaces only the fields that you changed.
    </Callout>
  );
  return (
    <RuleEditor
      key={opened.updated_at}
      saved={opened}
      initial={draftOf(opened)}
      policies={policies}
      notice={notice}
      onSaved={setOpened}
    />
  );
}

export function SavedRuleScreen(): ReactNode {
  const id = decodeURIComponent(useParams<{ id: string }>().id);
  const rule = useApi(ruleEndpoints.get, { params: { id } });
  const policies = useWholeList(policyEndpoints.list);
  return (
    <QueryState query={rule}>
      {(latest) => (
        <QueryState query={policies}>
          {({ items }) => <SavedRuleEditor key={id} latest={latest} policies={items} />}
        </QueryState>
      )}
    </QueryState>
  );
}
