'use client';

import { Lock, Search } from 'lucide-react';
import Link from 'next/link';
import { usePathname } from 'next/navigation';
import type { ReactNode } from 'react';
import { cn } from '@/components/ui/cn';
import { Kbd } from '@/components/ui/kbd';
import { Tooltip } from '@/components/ui/tooltip';
import { useCan } from '@/lib/client/account';
import { describeRequirement } from '@/lib/contracts/roles';
import { AccountMenu } from './account-menu';
import { type Destination, destinationAt, navigation } from './navigation';
import { WorkspaceSwitcher } from './workspace-switcher';

const rowClass =
  'flex h-9 w-full items-center gap-2 rounded-md px-2 font-medium text-fg-muted -outline-offset-2 lg:h-7';

function NavigationLink({ destination, onNavigate }: { destination: Destination; onNavigate?: () => void }): ReactNode {
  const { label, href, icon: Icon, permission, badge: Badge } = destination;
  const current = destinationAt(usePathname()) === destination;
  const allowed = useCan()(permission);
  const content = (
    <>
      <Icon aria-hidden className="size-4 shrink-0" strokeWidth={1.75} />
      <span className="flex-1 truncate">{label}</span>
      {allowed ? Badge && <Badge /> : <Lock aria-hidden className="size-3" />}
    </>
  );
  if (!allowed) {
    const need = `Needs ${describeRequirement(permission)}`;
    return (
      <Tooltip content={need}>
        <span
          role="link"
          tabIndex={0}
          aria-disabled
          aria-description={need}
          className={cn(rowClass, 'cursor-not-allowed opacity-60')}
        >
          {content}
        </span>
      </Tooltip>
    );
  }
  return (
    <Link
      href={href}
      prefetch={false}
      aria-current={current ? 'page' : undefined}
      onClick={onNavigate}
      className={cn(rowClass, 'hover:bg-line/60 hover:text-fg', current && 'bg-line/80 text-fg')}
    >
      {content}
    </Link>
  );
}

export function Sidebar({ onSearch, onNavigate }: { onSearch: () => void; onNavigate?: () => void }): ReactNode {
  return (
    <div className="flex h-full flex-col">
      <div className="flex flex-col gap-1.5 p-2.5">
        <WorkspaceSwitcher />
        <button
          type="button"
          onClick={onSearch}
          className={cn(rowClass, 'border bg-surface font-normal hover:text-fg')}
        >
          <Search aria-hidden className="size-3.5" />
          <span className="flex-1 text-left">Search</span>
          <span aria-hidden className="max-lg:hidden">
            <Kbd>{navigator.userAgent.includes('Mac') ? '⌘K' : 'Ctrl K'}</Kbd>
          </span>
        </button>
      </div>
      <nav aria-label="Main" className="flex flex-1 flex-col gap-3 overflow-y-auto px-2.5 pb-2">
        {navigation.map(({ title, destinations }) => (
          <div key={title}>
            <p className="px-2 py-1 text-xs text-fg-muted">{title}</p>
            <ul aria-label={title} className="flex flex-col gap-px">
              {destinations.map((destination) => (
                <li key={destination.href}>
                  <NavigationLink destination={destination} onNavigate={onNavigate} />
                </li>
              ))}
            </ul>
          </div>
        ))}
      </nav>
      <div className="border-t p-2">
        <AccountMenu onNavigate={onNavigate} />
      </div>
    </div>
  );
}
