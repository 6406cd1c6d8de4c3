'use client';

import { usePathname } from 'next/navigation';
import type { ReactNode } from 'react';
import { useCan } from '@/lib/client/account';
import { sectionAt } from './navigation';
import { NavigationLink } from './navigation-link';

/** The other pages of this one's section. A page further in has a link back instead. */
export function SectionTabs(): ReactNode {
  const pathname = usePathname();
  const section = sectionAt(pathname);
  if (!useCan()('workspace:read')) return null;
  if (!section || section.pages.length === 1 || !section.pages.some(({ href }) => href === pathname)) return null;
  return (
    <nav aria-label={`${section.label} pages`} className="flex flex-wrap gap-1 border-b pb-2.5">
      {section.pages.map((page) => (
        <NavigationLink
          key={page.href}
          to={page}
          current={page.href === pathname}
          className="flex h-8 items-center gap-1.5 rounded-md px-2.5 font-medium text-fg-muted"
        >
          {page.label}
        </NavigationLink>
      ))}
    </nav>
  );
}
