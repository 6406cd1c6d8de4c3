'use client';

import { type FormEvent, type ReactNode, useState } from 'react';
import { FormError } from '@/components/shared/form-actions';
import { PermissionButton } from '@/components/shared/permission-button';
import { useUnsavedGuard } from '@/components/shared/unsaved-guard';
import { Button } from '@/components/ui/button';
import { useConfirm } from '@/components/ui/confirm-dialog';
import { useApiMutation } from '@/lib/client/hooks';
import { fieldError } from '@/lib/client/request-error';
import { type Settings, settingsEndpoints, weakenings } from '@/lib/contracts/settings';

interface SettingsDraft {
  draft: Settings;
  set(changed: Partial<Settings>): void;
  errorAt(field: string): string | undefined;
  onSubmit(event: FormEvent): void;
  footer: ReactNode;
}

/** One form's edits to the settings. Saving one that weakens a protection asks first. */
export function useSettingsDraft(saved: Settings, saveLabel: string): SettingsDraft {
  const confirm = useConfirm();
  const [edits, setEdits] = useState<Partial<Settings>>({});
  const save = useApiMutation(settingsEndpoints.update, { success: 'Settings saved', inlineError: true });
  const draft = { ...saved, ...edits };
  const dirty = JSON.stringify(draft) !== JSON.stringify(saved);
  useUnsavedGuard(dirty);

  async function submit(): Promise<void> {
    const description = weakenings(saved, draft).join(' ');
    const question = { title: 'Weaken a protection?', description, confirmLabel: 'Save anyway', destructive: true };
    if (!description || (await confirm(question))) save.mutate({ body: edits }, { onSuccess: () => setEdits({}) });
  }

  function discard(): void {
    setEdits({});
    save.reset();
  }

  return {
    draft,
    set: (changed) => setEdits({ ...edits, ...changed }),
    errorAt: (field) => fieldError(save.error, field),
    onSubmit(event) {
      event.preventDefault();
      void submit();
    },
    footer: (
      <>
        <FormError error={save.error} />
        {dirty && <Button onClick={discard}>Discard</Button>}
        <PermissionButton
          permission="settings:write"
          type="submit"
          variant="primary"
          disabled={!dirty}
          loading={save.isPending}
        >
          {saveLabel}
        </PermissionButton>
      </>
    ),
  };
}
