import type { ReactNode } from 'react';
import { formatJson } from '@/lib/client/format';
import { CodeBlock } from './code-block';

/** Past this, an element per token would make the page sluggish. */
const MAX_HIGHLIGHTED_CHARS = 20_000;
const STRING_TOKEN = /("(?:[^"\\]|\\.)*":?)/;

function highlight(json: string): ReactNode {
  return json.split(STRING_TOKEN).map((token, index) =>
    index % 2 === 0 ? (
      token
    ) : (
      <span key={index} className={token.endsWith(':') ? 'text-fg-muted' : 'text-accent'}>
        {token}
      </span>
    ),
  );
}

export function JsonView({ value, label }: { value: unknown; label: string }): ReactNode {
  const json = formatJson(value);
  return (
    <CodeBlock code={json} label={label} wrap>
      {json.length <= MAX_HIGHLIGHTED_CHARS ? highlight(json) : undefined}
    </CodeBlock>
  );
}
