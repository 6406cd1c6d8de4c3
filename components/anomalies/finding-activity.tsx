'use client';

import { type FormEvent, type ReactNode } from 'react';
import { DetailSection } from '@/components/shared/detail-list';
import { LoadMore } from '@/components/shared/load-more';
import { QueryState } from '@/components/shared/query-state';
import { Time } from '@/components/shared/time';
import { Button } from '@/components/ui/button';
import { Textarea } from '@/components/ui/textarea';
import { formatDateTime } from '@/lib/client/format-time';
import { useApiList, useApiMutation } from '@/lib/client/hooks';
import { anomalyEndpoints, type NoteAction } from '@/lib/contracts/anomalies';

const phrases: Record<NoteAction, (text: string) => string> = {
  comment: () => 'commented',
  acknowledge: () => 'acknowledged this',
  reopen: (why) => (why ? `reopened this: ${why}` : 'reopened this'),
  snooze: (until) => `snoozed this until ${formatDateTime(until)}`,
  resume: () => 'ended the snooze',
  expect: () => 'marked this as expected',
  fix: (label) => `saved the rule “${label}”`,
};

interface FindingActivityProps {
  id: string;
  /** The comment being written. */
  text: string;
  onTextChange: (text: string) => void;
}

export function FindingActivity({ id, text, onTextChange }: FindingActivityProps): ReactNode {
  const notes = useApiList(anomalyEndpoints.notes, { params: { id } });
  const comment = useApiMutation(anomalyEndpoints.comment, { onSuccess: () => onTextChange('') });

  function submit(event: FormEvent): void {
    event.preventDefault();
    comment.mutate({ params: { id }, body: { text } });
  }

  return (
    <DetailSection title="Activity">
      <QueryState query={notes}>
        {({ items }) => (
          <ol className="flex flex-col gap-2 empty:hidden">
            {items.map((note) => (
              <li key={note.id} className="wrap-anywhere">
                <p className="text-fg-muted">
                  <span className="font-medium text-fg">{note.author}</span> {phrases[note.action](note.text ?? '')} ·{' '}
                  <Time value={note.created_at} />
                </p>
                {note.action === 'comment' && (
                  <p className="mt-1 rounded-md bg-muted px-3 py-2 whitespace-pre-wrap">{note.text}</p>
                )}
              </li>
            ))}
          </ol>
        )}
      </QueryState>
      <LoadMore query={notes} />
      <form className="flex flex-col items-end gap-2" onSubmit={submit}>
        <Textarea
          aria-label="Comment"
          placeholder="What did you find?"
          rows={2}
          maxLength={4000}
          value={text}
          onChange={(event) => onTextChange(event.target.value)}
        />
        <Button type="submit" disabled={text.trim() === ''} loading={comment.isPending}>
          Add comment
        </Button>
      </form>
    </DetailSection>
  );
}
