'use client';

import { Menu, Search } from 'lucide-react';
import dynamic from 'next/dynamic';
import { redirect, usePathname } from 'next/navigation';
import { Dialog } from 'radix-ui';
import { type ReactNode, useState } from 'react';
import { WaitingLink } from '@/components/approvals/waiting-count';
import { Button } from '@/components/ui/button';
import { useAccount, useCan } from '@/lib/client/account';
import { useHotkey } from '@/lib/client/use-hotkey';
import { useWorkspaceInAddress } from '@/lib/client/use-workspace-in-address';
import { OWN_PAGE } from '@/lib/contracts/own';
import { Banners } from './banners';
import { destinationAt } from './navigation';
import { SectionTabs } from './section-tabs';
import { Sidebar } from './sidebar';

const CommandPalette = dynamic(async () => (await import('./command-palette')).CommandPalette);

export function Shell({ children }: { children: ReactNode }): ReactNode {
  const [overlay, setOverlay] = useState<'menu' | 'palette'>();
  const { workspace } = useAccount();
  const can = useCan();
  const here = destinationAt(usePathname());
  const close = (): void => setOverlay(undefined);
  const search = (): void => setOverlay('palette');
  useWorkspaceInAddress(workspace.id);
  useHotkey('mod+k', overlay === 'palette' ? close : search);
  const readsWorkspace = can('workspace:read');
  if (!readsWorkspace && here && !can(here.permission)) redirect(OWN_PAGE);

  return (
    <div className="min-h-dvh lg:pl-56">
      <a href="#content" className="fixed -top-20 left-2 z-50 rounded-md bg-primary px-3 py-2 text-white focus:top-2">
        Skip to content
      </a>
      <aside aria-label="Sidebar" className="fixed inset-y-0 left-0 w-56 border-r max-lg:hidden">
        <Sidebar onSearch={search} />
      </aside>
      <header className="sticky top-0 z-30 flex h-12 items-center gap-1 border-b bg-canvas px-1.5 lg:hidden">
        <Button variant="ghost" size="lg" icon={Menu} aria-label="Open navigation" onClick={() => setOverlay('menu')} />
        <p className="flex-1 truncate font-medium">
          {workspace.name}
          {here && <span className="font-normal text-fg-muted"> / {here.label}</span>}
        </p>
        {can('approvals:read') && <WaitingLink />}
        <Button variant="ghost" size="lg" icon={Search} aria-label="Search" onClick={search} />
      </header>
      <main id="content" className="mx-auto flex max-w-360 flex-col gap-4 px-4 pt-5 pb-16 lg:px-8 lg:pt-6">
        {readsWorkspace && <Banners />}
        <SectionTabs />
        {children}
      </main>
      <Dialog.Root open={overlay === 'menu'} onOpenChange={close}>
        <Dialog.Portal>
          <Dialog.Overlay className="fixed inset-0 z-40 animate-appear bg-black/40" />
          <Dialog.Content
            aria-describedby={undefined}
            className="fixed inset-y-0 left-0 z-40 w-72 animate-slide-in border-r bg-canvas outline-none [--slide-from:-1.5rem]"
          >
            <Dialog.Title className="sr-only">Navigation</Dialog.Title>
            <Sidebar onSearch={search} onNavigate={close} />
          </Dialog.Content>
        </Dialog.Portal>
      </Dialog.Root>
      {overlay === 'palette' && <CommandPalette onClose={close} />}
    </div>
  );
}
