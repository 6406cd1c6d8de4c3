'use client';

import { Search } from 'lucide-react';
import { usePathname } from 'next/navigation';
import type { ReactNode } from 'react';
import { cn } from '@/components/ui/cn';
import { Kbd } from '@/components/ui/kbd';
import { useCan } from '@/lib/client/account';
import { AccountMenu } from './account-menu';
import { navigation, type Section, sectionAt } from './navigation';
import { NavigationLink } from './navigation-link';
import { WorkspaceSwitcher } from './workspace-switcher';

const rowClass =
  'flex h-9 w-full items-center gap-2 rounded-md px-2 font-medium text-fg-muted -outline-offset-2 lg:h-8';

function SectionLink({ section, onNavigate }: { section: Section; onNavigate?: () => void }): ReactNode {
  const { label, icon: Icon, pages, badge: Badge } = section;
  const can = useCan();
  const current = sectionAt(usePathname()) === section;
  const open = pages.find(({ permission }) => can(permission));
  return (
    <NavigationLink to={open ?? pages[0]} current={current} className={rowClass} onClick={onNavigate}>
      <Icon aria-hidden className="size-4 shrink-0" strokeWidth={1.75} />
      <span className="flex-1 truncate">{label}</span>
      {open && Badge && <Badge />}
    </NavigationLink>
  );
}

export function Sidebar({ onSearch, onNavigate }: { onSearch: () => void; onNavigate?: () => void }): ReactNode {
  const can = useCan();
  // An Employee is spared a list of locked pages.
  const isListed = ({ pages }: Section): boolean =>
    can('workspace:read') || pages.some(({ permission }) => can(permission));
  const groups = navigation.filter(({ sections }) => sections.some(isListed));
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
        {groups.map(({ title, sections }) => (
          <div key={title}>
            <p className="px-2 py-1 text-xs text-fg-muted">{title}</p>
            <ul aria-label={title} className="flex flex-col gap-px">
              {sections.filter(isListed).map((section) => (
                <li key={section.label}>
                  <SectionLink section={section} onNavigate={onNavigate} />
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
