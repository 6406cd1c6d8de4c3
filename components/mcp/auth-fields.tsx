import type { ReactNode } from 'react';
import { Checkbox } from '@/components/ui/checkbox';
import { Field } from '@/components/ui/field';
import { Input } from '@/components/ui/input';
import { Select } from '@/components/ui/select';
import { Textarea } from '@/components/ui/textarea';
import { fieldError } from '@/lib/client/request-error';
import { GRANT_CALLBACK_PAGE } from '@/lib/contracts/mcp-grants';
import type { McpAuthInput } from '@/lib/contracts/mcp-servers';

type AuthType = McpAuthInput['type'];
type TextField = 'token' | 'headers' | 'token_url' | 'client_id' | 'client_secret' | 'scope' | 'issuer';

/** `keep` leaves the stored credentials, which are never shown, as they are. */
export type AuthDraft = {
  type: AuthType | 'keep';
  client_auth?: 'client_secret_basic' | 'client_secret_post';
  send_resource?: boolean;
} & Partial<Record<TextField, string>>;

export const AUTH_LABELS: Record<AuthType, string> = {
  none: 'None',
  bearer: 'Bearer token',
  headers: 'Headers',
  oauth_client_credentials: 'OAuth client credentials',
  oauth_per_user: 'Each person signs in (OAuth)',
};

const CLIENT_AUTH_OPTIONS = [
  { value: 'client_secret_basic', label: 'In an HTTP Basic header' },
  { value: 'client_secret_post', label: 'In the request body' },
] as const;

function parseHeaders(text: string): Record<string, string> {
  const lines = text.split('\n').filter((line) => line.trim());
  return Object.fromEntries(
    lines.map((line) => line.split(':')).map(([name = '', ...value]) => [name.trim(), value.join(':')]),
  );
}

export function authOf(draft: AuthDraft): McpAuthInput | undefined {
  const {
    type,
    token = '',
    headers = '',
    token_url = '',
    client_id = '',
    client_secret = '',
    scope,
    client_auth,
    issuer,
    send_resource,
  } = draft;
  if (type === 'keep') return undefined;
  if (type === 'none') return { type };
  if (type === 'bearer') return { type, token };
  if (type === 'headers') return { type, headers: parseHeaders(headers) };
  if (type === 'oauth_per_user') {
    const given = Object.entries({ client_id, client_secret, scope, issuer }).filter(([, value]) => value?.trim());
    return { type, send_resource, ...Object.fromEntries(given) };
  }
  return { type, token_url, client_id, client_secret, scope: scope || undefined, client_auth };
}

interface AuthFieldsProps {
  draft: AuthDraft;
  onChange: (draft: AuthDraft) => void;
  stored?: AuthType;
  error: Error | null;
  /** The request's field, by which its errors are found. */
  field: string;
}

export function AuthFields({ draft, onChange, stored, error, field }: AuthFieldsProps): ReactNode {
  const options = Object.entries(AUTH_LABELS)
    .map(([value, label]) => ({ value: value as AuthDraft['type'], label }))
    // A tenant is not a person.
    .filter(({ value }) => field === 'auth' || value !== 'oauth_per_user');
  const isPerUser = draft.type === 'oauth_per_user';
  if (stored) options.unshift({ value: 'keep', label: `Unchanged (${AUTH_LABELS[stored]})` });
  const text = (name: TextField, label: string, isSecret = false): ReactNode => (
    <Field label={label} optional={isPerUser || name === 'scope'} error={fieldError(error, `${field}.${name}`)}>
      <Input
        mono
        type={isSecret ? 'password' : 'text'}
        autoComplete="off"
        value={draft[name] ?? ''}
        onChange={({ target }) => onChange({ ...draft, [name]: target.value })}
      />
    </Field>
  );
  return (
    <>
      <Field label="Authentication" hint="Stored encrypted. The agent's own key is never passed on.">
        <Select value={draft.type} options={options} onValueChange={(type) => onChange({ ...draft, type })} />
      </Field>
      {draft.type === 'bearer' && text('token', 'Token', true)}
      {draft.type === 'headers' && (
        <Field label="Headers" hint="One a line, as Name: value" error={fieldError(error, `${field}.headers`)}>
          <Textarea
            mono
            value={draft.headers ?? ''}
            onChange={({ target }) => onChange({ ...draft, headers: target.value })}
          />
        </Field>
      )}
      {draft.type === 'oauth_client_credentials' && (
        <div className="grid gap-4 sm:grid-cols-2">
          {text('token_url', 'Token URL')}
          {text('scope', 'Scope')}
          {text('client_id', 'Client id')}
          {text('client_secret', 'Client secret', true)}
          <Field label="Send the secret">
            <Select
              value={draft.client_auth ?? 'client_secret_basic'}
              options={CLIENT_AUTH_OPTIONS}
              onValueChange={(client_auth) => onChange({ ...draft, client_auth })}
            />
          </Field>
        </div>
      )}
      {isPerUser && (
        <>
          <p className="text-fg-muted">
            Leave these empty if the server lets clients register. Otherwise make a client there, with the redirect URI{' '}
            <span className="font-mono text-xs wrap-anywhere">{location.origin + GRANT_CALLBACK_PAGE}</span>
          </p>
          <div className="grid gap-4 sm:grid-cols-2">
            {text('client_id', 'Client id')}
            {text('client_secret', 'Client secret', true)}
            {text('scope', 'Scope')}
            {text('issuer', 'Issuer')}
          </div>
          <Checkbox
            label="Send the resource parameter"
            hint="Turn this off for Entra ID, which refuses it."
            checked={draft.send_resource ?? true}
            onCheckedChange={(send_resource) => onChange({ ...draft, send_resource })}
          />
        </>
      )}
    </>
  );
}
