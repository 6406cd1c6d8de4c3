'use client';

import { ShieldCheck, Stamp } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { CodeBlock } from '@/components/shared/code-block';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { Card } from '@/components/ui/card';
import { Field } from '@/components/ui/field';
import { Input } from '@/components/ui/input';
import { formatCount, plural } from '@/lib/client/format';
import { useApiMutation } from '@/lib/client/hooks';
import { fieldError } from '@/lib/client/request-error';
import { evidenceEndpoints } from '@/lib/contracts/evidence';

export function VerifyCard(): ReactNode {
  const [kept, setKept] = useState('');
  const verify = useApiMutation(evidenceEndpoints.verify, { readOnly: true, inlineField: 'checkpoint' });
  const sign = useApiMutation(evidenceEndpoints.checkpoint, { readOnly: true });
  const result = verify.data;
  return (
    <Card
      title="Check the log"
      description="Each entry is chained to the one before, and the chain is signed every minute."
      footer={
        <>
          <Button icon={Stamp} loading={sign.isPending} onClick={() => sign.mutate({})}>
            Sign a checkpoint
          </Button>
          <Button
            variant="primary"
            icon={ShieldCheck}
            loading={verify.isPending}
            onClick={() => verify.mutate({ body: { checkpoint: kept || undefined } })}
          >
            Verify the log
          </Button>
        </>
      }
    >
      <div className="flex flex-col gap-3">
        <Field
          label="A checkpoint that you kept"
          optional
          error={fieldError(verify.error, 'checkpoint')}
          hint="One kept outside Sluice also exposes someone who cut the log and deleted its checkpoints."
        >
          <Input mono value={kept} onChange={({ target }) => setKept(target.value)} />
        </Field>
        <div role="status" className="flex flex-col gap-3 empty:hidden">
          {result && (
            <Callout
              tone={result.ok ? 'success' : 'danger'}
              title={result.ok ? 'The log is intact' : 'The log was tampered with'}
            >
              {result.message} {result.ok && `It matches ${plural(result.checkpoints, 'signed checkpoint')}.`}
            </Callout>
          )}
          {sign.data && (
            <CodeBlock wrap label={`Checkpoint at position ${formatCount(sign.data.seq)}`} code={sign.data.jws} />
          )}
        </div>
      </div>
    </Card>
  );
}
