import type { ReactNode } from 'react';
import { Callout } from '@/components/ui/callout';
import { CodeBlock } from './code-block';

interface SecretOnceProps {
  secret: string;
  label: string;
  action?: ReactNode;
  children?: ReactNode;
}

export function SecretOnce({ secret, label, action, children = 'It is shown only once.' }: SecretOnceProps): ReactNode {
  return (
    <div className="flex flex-col gap-3">
      <CodeBlock code={secret} label={label} wrap />
      <Callout tone="warning" title="Copy it now" action={action}>
        {children}
      </Callout>
    </div>
  );
}
