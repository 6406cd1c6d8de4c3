'use client';

import { Play, Plus, WandSparkles } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { PermissionButton } from '@/components/shared/permission-button';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { Card } from '@/components/ui/card';
import { Checkbox } from '@/components/ui/checkbox';
import { Field } from '@/components/ui/field';
import { Select } from '@/components/ui/select';
import { Textarea } from '@/components/ui/textarea';
import { replaced } from '@/lib/client/form-values';
import { useApiMutation } from '@/lib/client/hooks';
import { sameJson } from '@/lib/contracts/patch';
import { type DraftRule, ruleEndpoints } from '@/lib/contracts/rules';
import { useEditor } from '../editor/context';
import { CallFields } from './call-fields';
import { Outcome } from './outcome';
import { BLANK_CALL, samplesFor, toTestCall } from './sample-calls';

export function TestPanel({ policyId, rule }: { policyId: string; rule?: DraftRule }): ReactNode {
  const { tools, keys } = useEditor();
  const [calls, setCalls] = useState([BLANK_CALL]);
  const [alone, setAlone] = useState(false);
  const [keyId, setKeyId] = useState('');
  const [userMessage, setUserMessage] = useState('');
  const test = useApiMutation(ruleEndpoints.test, { readOnly: true, inlineError: true });

  const body = rule && {
    policy_id: policyId,
    rules: [{ ...rule, enabled: true }],
    only_drafts: alone,
    key_id: keyId || undefined,
    unknown_tools: 'allow' as const,
    user_message: userMessage || undefined,
    calls: calls.map((call) => ({ ...toTestCall(call), surface: rule.surface })),
  };
  // An answer is shown only beside the very rule and calls that it is about.
  const isCurrent = sameJson(test.variables?.body, body);
  const decisions = isCurrent ? test.data?.decisions : undefined;
  const sentBefore = (index: number): number => calls.slice(0, index).reduce((sum, { repeat = 1 }) => sum + repeat, 0);
  const keyOptions = keys
    .filter(({ status }) => status === 'active')
    .map(({ id, name }) => ({ value: id, label: `As ${name}` }));

  return (
    <Card
      flush
      title="Test"
      description="One run from an empty history, with unknown tools allowed. Nothing is stored."
      footer={
        <>
          <Button
            size="sm"
            variant="ghost"
            icon={WandSparkles}
            className="mr-auto -ml-2"
            disabled={!rule}
            onClick={() => rule && setCalls(samplesFor(rule, tools))}
          >
            Fill from the rule
          </Button>
          <PermissionButton
            permission="policies:write"
            size="sm"
            icon={Play}
            loading={test.isPending}
            disabled={!body || calls.length === 0 || calls.some(({ tool_name }) => !tool_name)}
            onClick={() => body && test.mutate({ body })}
          >
            Run test
          </PermissionButton>
        </>
      }
    >
      <ol aria-live="polite">
        {calls.map((call, index) => (
          <li key={index} aria-label={`Call ${index + 1}`} className="flex flex-col gap-1.5 border-b px-4 py-2.5">
            <CallFields call={call} onChange={(next) => setCalls(replaced(calls, index, next))} />
            {decisions && (
              <Outcome
                decisions={decisions.slice(sentBefore(index), sentBefore(index + 1))}
                ruleId={rule?.id ?? 'draft_1'}
              />
            )}
          </li>
        ))}
      </ol>
      <div className="flex flex-col gap-3 px-4 py-3">
        <div className="flex gap-2">
          <Button icon={Plus} onClick={() => setCalls([...calls, BLANK_CALL])}>
            Add call
          </Button>
          <Select
            aria-label="Test key"
            className="flex-1"
            value={keyId}
            options={[{ value: '', label: 'As a key with every scope' }, ...keyOptions]}
            onValueChange={setKeyId}
          />
        </div>
        {rule?.provenance && (
          <Field label="What the user asked" optional>
            <Textarea rows={2} value={userMessage} onChange={({ target }) => setUserMessage(target.value)} />
          </Field>
        )}
        <Checkbox label="Leave out the other rules" checked={alone} onCheckedChange={setAlone} />
        {isCurrent && test.error && <Callout tone="danger">{test.error.message}</Callout>}
      </div>
    </Card>
  );
}
