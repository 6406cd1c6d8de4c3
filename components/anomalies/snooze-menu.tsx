'use client';

import { BellOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { PermissionButton } from '@/components/shared/permission-button';
import { Time } from '@/components/shared/time';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { DropdownMenu, MenuItem } from '@/components/ui/dropdown-menu';
import { useCan } from '@/lib/client/account';
import { HOUR_MS } from '@/lib/client/format-time';
import { type Anomaly, LONGEST_SNOOZE_DAYS } from '@/lib/contracts/anomalies';

const LENGTHS = [
  { label: 'For an hour', hours: 1 },
  { label: 'For a day', hours: 24 },
  { label: 'For 3 days', hours: 72 },
  { label: `For ${LONGEST_SNOOZE_DAYS} days`, hours: LONGEST_SNOOZE_DAYS * 24 },
];

type Snooze = (until: string | null) => void;

function hoursFromNow(hours: number): string {
  return new Date(Date.now() + hours * HOUR_MS).toISOString();
}

export function SnoozeMenu({ label, onSnooze }: { label: string; onSnooze: Snooze }): ReactNode {
  if (!useCan()('anomalies:write')) {
    return (
      <PermissionButton permission="anomalies:write" icon={BellOff}>
        {label}
      </PermissionButton>
    );
  }
  return (
    <DropdownMenu trigger={<Button icon={BellOff}>{label}</Button>}>
      {LENGTHS.map(({ label: length, hours }) => (
        <MenuItem key={hours} onSelect={() => onSnooze(hoursFromNow(hours))}>
          {length}
        </MenuItem>
      ))}
    </DropdownMenu>
  );
}

interface SnoozeNoticeProps {
  what: string;
  snooze: Pick<Anomaly, 'snoozed_until' | 'snoozed_by'> | undefined;
  onSnooze: Snooze;
}

export function SnoozeNotice({ what, snooze, onSnooze }: SnoozeNoticeProps): ReactNode {
  if (!snooze?.snoozed_until) return null;
  return (
    <Callout
      tone="warning"
      icon={BellOff}
      title={
        <>
          {snooze.snoozed_by} snoozed {what} until <Time value={snooze.snoozed_until} format="datetime" />
        </>
      }
      action={
        <PermissionButton permission="anomalies:write" size="sm" onClick={() => onSnooze(null)}>
          Resume
        </PermissionButton>
      }
    >
      Detection goes on, and nobody is notified until then.
    </Callout>
  );
}
