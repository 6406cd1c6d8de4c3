import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { CodeBlock } from '@/components/shared/code-block';
import { DetailSection } from '@/components/shared/detail-list';
import { Badge } from '@/components/ui/badge';
import { cn } from '@/components/ui/cn';
import type { Tone } from '@/components/ui/tone';
import type { OpenApiDocument, Operation } from '@/lib/contracts/openapi';
import { FieldRow, SchemaFields } from './schema-fields';

export type ListedOperation = Operation & { method: string; path: string };

const METHOD_TONES: Record<string, Tone> = { GET: 'accent', POST: 'success', DELETE: 'danger' };
const CREDENTIALS: Record<string, string> = { agentKey: '$SLUICE_KEY', accessToken: '$SLUICE_TOKEN' };

function curlOf({ method, path, security, requestBody }: ListedOperation, origin: string): string {
  const credential = CREDENTIALS[Object.keys(security[0] ?? {})[0] ?? ''];
  return [
    `curl ${method === 'GET' ? '' : `-X ${method} `}"${origin}${path.replace(/\{(\w+)\}/g, (_, name: string) => `$${name.toUpperCase()}`)}"`,
    credential && `-H "Authorization: Bearer ${credential}"`,
    requestBody && '-H "Content-Type: application/json" -d @body.json',
  ]
    .filter(Boolean)
    .join(' \\\n  ');
}

function OperationDetails({ operation, api }: { operation: ListedOperation; api: OpenApiDocument }): ReactNode {
  const { description, parameters, requestBody, responses } = operation;
  const shared = api.components.schemas;
  const body = requestBody?.content['application/json']?.schema;
  const [status, success] = Object.entries(responses)[0] ?? [];
  const answer = success?.content?.['application/json']?.schema;
  return (
    <div className="flex flex-col gap-4 px-4 pt-2 pb-4">
      <p className="text-fg-muted">{description}</p>
      <CodeBlock label="curl command" code={curlOf(operation, api.servers[0]?.url ?? '')} />
      <div className="grid items-start gap-x-8 gap-y-4 lg:grid-cols-2">
        {parameters.length > 0 && (
          <DetailSection title="Parameters">
            <ul className="divide-y">
              {parameters.map(({ name, required, schema }) => (
                <FieldRow key={name} {...{ name, required, schema, shared }} />
              ))}
            </ul>
          </DetailSection>
        )}
        {body && (
          <DetailSection title="Body">
            <SchemaFields schema={body} shared={shared} />
          </DetailSection>
        )}
        <DetailSection title={`Answer: ${status}`}>
          {answer ? (
            <SchemaFields schema={answer} shared={shared} />
          ) : (
            <p className="text-fg-muted">{success?.description}</p>
          )}
        </DetailSection>
      </div>
    </div>
  );
}

interface OperationRowProps {
  operation: ListedOperation;
  api: OpenApiDocument;
  open: boolean;
  onToggle: () => void;
}

export function OperationRow({ operation, api, open, onToggle }: OperationRowProps): ReactNode {
  const { method, path, summary } = operation;
  return (
    <li>
      <button
        type="button"
        aria-expanded={open}
        // So that a link to an operation scrolls to it.
        autoFocus={open}
        className="flex w-full items-start gap-3 px-4 py-2 text-left -outline-offset-2 hover:bg-muted/60"
        onClick={onToggle}
      >
        <Badge mono tone={METHOD_TONES[method] ?? 'warning'} className="w-14 justify-center">
          {method}
        </Badge>
        <span className="grid min-w-0 flex-1 gap-x-4 lg:grid-cols-2">
          <code className="font-mono text-xs/5 wrap-anywhere">{path}</code>
          <span className="text-fg-muted">{summary}</span>
        </span>
        <ChevronRight aria-hidden className={cn('mt-0.5 size-4 shrink-0 text-fg-muted', open && 'rotate-90')} />
      </button>
      {open && <OperationDetails operation={operation} api={api} />}
    </li>
  );
}
