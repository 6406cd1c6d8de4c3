import type { ReactNode } from 'react';
import { Callout } from '@/components/ui/callout';
import { CodeBlock } from './code-block';

export function SecretOnce({ secret, label }: { secret: string; label: string }): ReactNode {
  return (
    <div className="flex flex-col gap-3">
      <CodeBlock code={secret} label={label} wrap />
      <Callout tone="warning" title="Copy it now">
        It is shown only once.
      </Callout>
    </div>
  );
}
