import { toLocalInput } from '@/lib/client/format-time';
import type { BodyInputOf } from '@/lib/contracts/endpoint';
import { KEY_TEMPLATES, type KeyTemplateId } from '@/lib/contracts/key-templates';
import type { AgentKey, keyEndpoints } from '@/lib/contracts/keys';

const TEXTS = ['policy_id', 'tenant_id', 'user_id', 'service_account', 'owner', 'team', 'agent_id'] as const;
const NUMBERS = ['max_rows', 'max_usd_per_day', 'hold_seconds'] as const;

export type TypedField = (typeof TEXTS | typeof NUMBERS)[number] | 'name' | 'expires_at';

/** A key as its form holds it: an empty control is an unset field. */
export interface KeyDraft extends Record<TypedField, string> {
  scopes: string[];
  mode: AgentKey['mode'];
  read_only: boolean;
  on_hold: 'wait' | 'reply';
  on_deny: 'continue' | 'reply';
}

export type KeyBody = BodyInputOf<typeof keyEndpoints.update> & { name: string };

export function draftOf(key: Partial<AgentKey>): KeyDraft {
  const typed = Object.fromEntries(
    [...TEXTS, ...NUMBERS, 'name' as const].map((name) => [name, String(key[name] ?? '')]),
  );
  return {
    ...(typed as Record<TypedField, string>),
    expires_at: key.expires_at ? toLocalInput(key.expires_at) : '',
    scopes: key.scopes ?? [],
    mode: key.mode ?? 'enforce',
    read_only: key.read_only ?? false,
    on_hold: key.on_hold ?? 'wait',
    on_deny: key.on_deny ?? 'continue',
  };
}

/** Replaces what templates set, and keeps the rest. */
export function withTemplate(draft: KeyDraft, id: KeyTemplateId | null): KeyDraft {
  const template = id ? KEY_TEMPLATES[id] : undefined;
  const lifetime = template?.lifetimeSeconds;
  const { scopes, read_only, max_rows, max_usd_per_day, expires_at } = draftOf({
    ...template?.options,
    scopes: template?.scopes,
    expires_at: lifetime ? new Date(Date.now() + lifetime * 1000).toISOString() : null,
  });
  return { ...draft, scopes, read_only, max_rows, max_usd_per_day, expires_at };
}

export function bodyOf(draft: KeyDraft): KeyBody {
  const { name, scopes, mode, on_deny } = draft;
  return {
    name,
    scopes,
    mode,
    on_deny,
    ...Object.fromEntries(TEXTS.map((field) => [field, draft[field].trim() || null])),
    ...Object.fromEntries(NUMBERS.map((field) => [field, draft[field] === '' ? null : Number(draft[field])])),
    expires_at: draft.expires_at ? new Date(draft.expires_at).toISOString() : null,
    read_only: draft.read_only || null,
    on_hold: draft.on_hold === 'reply' ? 'reply' : null,
  };
}

/** Only what the person edited, so that saving never undoes a colleague's change to another field. */
export function changedFields(original: KeyDraft, draft: KeyDraft): Partial<KeyBody> {
  const before: Record<string, unknown> = bodyOf(original);
  return Object.fromEntries(
    Object.entries(bodyOf(draft)).filter(([field, value]) => JSON.stringify(value) !== JSON.stringify(before[field])),
  );
}
