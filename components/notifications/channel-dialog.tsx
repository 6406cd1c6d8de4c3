import { type ReactNode, useState } from 'react';
import { FormActions } from '@/components/shared/form-actions';
import { useUnsavedGuard } from '@/components/shared/unsaved-guard';
import { Checkbox } from '@/components/ui/checkbox';
import { Dialog } from '@/components/ui/dialog';
import { Field } from '@/components/ui/field';
import { Input } from '@/components/ui/input';
import { SegmentedControl } from '@/components/ui/segmented-control';
import { useApiMutation } from '@/lib/client/hooks';
import { fieldError } from '@/lib/client/request-error';
import {
  type ChannelType,
  type ChannelView,
  NOTIFICATION_EVENTS,
  NOTIFICATION_TITLES,
  notificationEndpoints,
} from '@/lib/contracts/notifications';

const TYPES = [
  { value: 'slack', label: 'Slack' },
  { value: 'webhook', label: 'Webhook' },
] as const;

const URL_HINTS: Record<ChannelType, string> = {
  slack: 'An incoming webhook of your Slack app. It is stored encrypted and not shown again.',
  webhook: 'Receives signed JSON, as Standard Webhooks describes. It is stored encrypted and not shown again.',
};

interface ChannelDialogProps {
  /** Absent when adding one. */
  channel?: ChannelView;
  onClose: (secret?: string) => void;
}

export function ChannelDialog({ channel, onClose }: ChannelDialogProps): ReactNode {
  const [type, setType] = useState<ChannelType>(channel?.type ?? 'slack');
  const [name, setName] = useState(channel?.name ?? '');
  const [url, setUrl] = useState('');
  const [initialEvents] = useState(channel?.events ?? [...NOTIFICATION_EVENTS]);
  const [events, setEvents] = useState(initialEvents);
  const guard = useUnsavedGuard(name !== (channel?.name ?? '') || url !== '' || events !== initialEvents);
  const create = useApiMutation(notificationEndpoints.create, {
    success: 'Channel added',
    inlineError: true,
    onSuccess: ({ secret }) => onClose(secret),
  });
  const update = useApiMutation(notificationEndpoints.update, {
    success: 'Channel saved',
    inlineError: true,
    onSuccess: () => onClose(),
  });
  const error = create.error ?? update.error;

  function save(): void {
    if (channel) update.mutate({ params: { id: channel.id }, body: { name, events, url: url || undefined } });
    else create.mutate({ body: { type, name, events, url } });
  }

  return (
    <Dialog
      open
      onOpenChange={() => guard(onClose)}
      onSubmit={save}
      title={channel ? `Edit ${channel.name}` : 'Add a channel'}
      footer={<FormActions submitLabel="Save" mutation={channel ? update : create} onCancel={() => guard(onClose)} />}
    >
      {!channel && <SegmentedControl label="Type" value={type} options={TYPES} onValueChange={setType} />}
      <Field
        label="Name"
        hint="A rule or tool that gives this name sends its approvals here instead of to the usual channels."
        error={fieldError(error, 'name')}
      >
        <Input required value={name} onChange={({ target }) => setName(target.value)} />
      </Field>
      <Field
        label="URL"
        optional={!!channel}
        hint={channel ? `Leave it empty to keep the one at ${channel.origin}.` : URL_HINTS[type]}
        error={fieldError(error, 'url')}
      >
        <Input
          mono
          required={!channel}
          autoComplete="off"
          value={url}
          onChange={({ target }) => setUrl(target.value)}
        />
      </Field>
      <fieldset className="grid gap-2 sm:grid-cols-2">
        <legend className="mb-1.5 font-medium">Events</legend>
        {NOTIFICATION_EVENTS.map((event) => (
          <Checkbox
            key={event}
            label={NOTIFICATION_TITLES[event]}
            checked={events.includes(event)}
            onCheckedChange={(on) => setEvents(on ? [...events, event] : events.filter((other) => other !== event))}
          />
        ))}
      </fieldset>
    </Dialog>
  );
}
