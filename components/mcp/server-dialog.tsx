import { type ReactNode, useState } from 'react';
import { FormActions } from '@/components/shared/form-actions';
import { useUnsavedGuard } from '@/components/shared/unsaved-guard';
import { Checkbox } from '@/components/ui/checkbox';
import { Dialog } from '@/components/ui/dialog';
import { Field } from '@/components/ui/field';
import { Input } from '@/components/ui/input';
import { useApiMutation } from '@/lib/client/hooks';
import { fieldError } from '@/lib/client/request-error';
import { type McpAllowances, mcpServerEndpoints, type McpServerView } from '@/lib/contracts/mcp-servers';
import { type AuthDraft, AuthFields, authOf } from './auth-fields';

export const ALLOWANCES: { field: keyof McpAllowances; label: string; hint: string }[] = [
  {
    field: 'allow_resources',
    label: 'Resources',
    hint: 'Each read is judged and logged. Their content is not pinned.',
  },
  { field: 'allow_prompts', label: 'Prompts', hint: 'Each use is judged and logged. Their content is not pinned.' },
  { field: 'allow_elicitation', label: 'Elicitation', hint: "The server may put questions to the client's user." },
  { field: 'allow_sampling', label: 'Sampling', hint: "The server may send prompts of its own to the client's model." },
];

interface ServerDialogProps {
  /** Absent when adding one. */
  server?: McpServerView;
  onClose: () => void;
  onAdded?: (server: McpServerView) => void;
}

export function ServerDialog({ server, onClose, onAdded }: ServerDialogProps): ReactNode {
  const [initial] = useState({
    text: { name: server?.name ?? '', url: server?.url ?? '', owner_team: server?.owner_team ?? '' },
    auth: { type: server ? 'keep' : 'none' } as AuthDraft,
    allowed: (server ? {} : { allow_elicitation: true }) as Partial<McpAllowances>,
  });
  const [text, setText] = useState(initial.text);
  const [auth, setAuth] = useState(initial.auth);
  const [allowed, setAllowed] = useState(initial.allowed);
  const sync = useApiMutation(mcpServerEndpoints.sync);
  const update = useApiMutation(mcpServerEndpoints.update, {
    success: 'Server saved',
    inlineError: true,
    onSuccess: onClose,
  });
  // Nobody has a grant yet with which to read its tools.
  const canSync = auth.type !== 'oauth_per_user';
  const create = useApiMutation(mcpServerEndpoints.create, {
    inlineError: true,
    onSuccess: (added) =>
      canSync ? sync.mutate({ params: { id: added.id } }, { onSettled: () => onAdded?.(added) }) : onAdded?.(added),
  });
  const error = create.error ?? update.error;
  const edited = text !== initial.text || auth !== initial.auth || allowed !== initial.allowed;
  const guard = useUnsavedGuard(edited && !create.isSuccess);

  function save(): void {
    const body = { ...text, ...allowed, auth: authOf(auth) };
    // The URL on screen has its query masked, so it is sent only once edited.
    if (server)
      update.mutate({
        params: { id: server.id },
        body: { ...body, url: text.url === (server.url ?? '') ? undefined : text.url },
      });
    else create.mutate({ body });
  }

  const input = (field: keyof typeof text, label: string, hint?: string): ReactNode => (
    <Field label={label} hint={hint} error={fieldError(error, field)}>
      <Input
        required
        mono={field !== 'owner_team'}
        disabled={field === 'name' && !!server}
        value={text[field]}
        onChange={({ target }) => setText({ ...text, [field]: target.value })}
      />
    </Field>
  );

  return (
    <Dialog
      open
      onOpenChange={() => guard(onClose)}
      onSubmit={save}
      title={server ? `Edit ${server.name}` : 'Add an MCP server'}
      footer={
        <FormActions
          submitLabel={server ? 'Save' : canSync ? 'Add and sync' : 'Add'}
          mutation={{ error, isPending: create.isPending || sync.isPending || update.isPending }}
          onCancel={() => guard(onClose)}
        />
      }
    >
      <div className="grid gap-4 sm:grid-cols-2">
        {input('name', 'Name', 'Begins every tool id, so it cannot change.')}
        {input('owner_team', 'Owner team')}
      </div>
      {server?.transport !== 'stdio' && (
        <>
          {input('url', 'URL', "The server's Streamable HTTP endpoint.")}
          <AuthFields draft={auth} onChange={setAuth} stored={server?.auth_type} error={error} field="auth" />
        </>
      )}
      <fieldset className="flex flex-col gap-2">
        <legend className="mb-1.5 font-medium">Besides tools, allow</legend>
        {ALLOWANCES.map(({ field, label, hint }) => (
          <Checkbox
            key={field}
            label={label}
            hint={hint}
            checked={allowed[field] ?? server?.[field] ?? false}
            onCheckedChange={(on) => setAllowed({ ...allowed, [field]: on })}
          />
        ))}
      </fieldset>
    </Dialog>
  );
}
