'use client';

import { type ReactNode, useState } from 'react';
import { FormActions } from '@/components/shared/form-actions';
import { useUnsavedGuard } from '@/components/shared/unsaved-guard';
import { Sheet } from '@/components/ui/sheet';
import { withOptions } from '@/lib/client/form-values';
import { useApiMutation } from '@/lib/client/hooks';
import { fieldError } from '@/lib/client/request-error';
import { patchBetween, sameJson } from '@/lib/contracts/patch';
import type { ToolDefinition } from '@/lib/contracts/tool-fields';
import { PINNED_FIELDS, toolEndpoints, type ToolView } from '@/lib/contracts/tools';
import { ToolFields } from './tool-fields';

export interface Editing {
  initial: ToolDefinition;
  saved?: ToolView;
}

export function ToolEditor({ initial, saved, onClose }: Editing & { onClose: () => void }): ReactNode {
  const [tool, setTool] = useState(initial);
  const guard = useUnsavedGuard(!sameJson(tool, initial));
  const create = useApiMutation(toolEndpoints.create, {
    success: 'Tool registered',
    inlineError: true,
    onSuccess: onClose,
  });
  const update = useApiMutation(toolEndpoints.update, { success: 'Tool saved', inlineError: true, onSuccess: onClose });
  const mutation = saved ? update : create;
  const close = (): void => guard(onClose);
  return (
    <Sheet
      open
      title={saved ? `Edit ${saved.tool_id}` : 'Register a tool'}
      onOpenChange={close}
      onSubmit={() =>
        saved
          ? update.mutate({ params: { id: saved.id }, body: patchBetween(initial, tool) })
          : create.mutate({ body: tool })
      }
      footer={
        <FormActions submitLabel={saved ? 'Save changes' : 'Register tool'} mutation={mutation} onCancel={close} />
      }
    >
      <ToolFields
        form={{
          tool,
          set: (change) => setTool((current) => withOptions(current, change) ?? current),
          errorAt: (field) => fieldError(mutation.error, field),
          locked: saved ? ['tool_id', ...(saved.mcp_server_id ? PINNED_FIELDS : [])] : [],
        }}
      />
    </Sheet>
  );
}
