'use client';

import { Command } from 'cmdk';
import { Building, Link2, type LucideIcon, Plus, Route, ScrollText, Search, UserRound } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import { toast } from '@/components/ui/toast';
import { useAccount, useCan } from '@/lib/client/account';
import { linkInWorkspace, openWorkspace } from '@/lib/client/current-workspace';
import { links } from '@/lib/client/links';
import { themes } from '@/lib/client/theme';
import { themeIcons } from './account-menu';
import { destinations } from './navigation';
import { useTheme } from './theme-provider';

interface Action {
  label: string;
  icon: LucideIcon;
  run: () => void;
}

function useActions(text: string): Record<string, Action[]> {
  const router = useRouter();
  const can = useCan();
  const { workspace, workspaces } = useAccount();
  const { setTheme } = useTheme();
  const go = (label: string, icon: LucideIcon, href: string): Action => ({ label, icon, run: () => router.push(href) });
  const copyLink = (): void =>
    void navigator.clipboard
      .writeText(linkInWorkspace(workspace.id, location.href))
      .then(() => toast.success('Link copied'));
  const lookUps = /^(dec|evt)_/.test(text)
    ? [go(`Open event ${text}`, ScrollText, links.events({ event: text, range: 'all' }))]
    : [
        go(`Open run ${text}`, Route, links.run(text)),
        go(`Events of tool ${text}`, ScrollText, links.events({ tool_name: text })),
        go(`Calls with “${text}” in their arguments`, ScrollText, links.events({ q: text })),
        go(`Open person ${text}`, UserRound, links.person(text)),
        go(`Events with destination ${text}`, ScrollText, links.events({ destination: text })),
      ];
  return {
    'Go to': destinations
      .filter(({ permission }) => can(permission))
      .map(({ label, icon, href }) => go(label, icon, href)),
    Actions: [
      ...(can('policies:write') ? [go('New rule', Plus, '/firewall/rules/new')] : []),
      { label: 'Copy a link to this view', icon: Link2, run: copyLink },
      ...themes.map((theme) => ({
        label: `Use the ${theme} theme`,
        icon: themeIcons[theme],
        run: () => setTheme(theme),
      })),
      ...workspaces
        .filter(({ id }) => id !== workspace.id)
        .map(({ id, name }) => ({ label: `Switch to ${name}`, icon: Building, run: () => openWorkspace(id) })),
    ],
    'Look up': text && can('events:read') ? lookUps : [],
  };
}

export function CommandPalette({ onClose }: { onClose: () => void }): ReactNode {
  const [typed, setTyped] = useState('');
  const text = typed.trim();
  const groups = Object.entries(useActions(text))
    .map(([heading, actions]) => ({
      heading,
      actions: actions.filter(({ label }) => label.toLowerCase().includes(text.toLowerCase())),
    }))
    .filter(({ actions }) => actions.length > 0);
  return (
    <Command.Dialog
      open
      loop
      label="Command palette"
      shouldFilter={false}
      onOpenChange={onClose}
      overlayClassName="fixed inset-0 z-40 animate-appear bg-black/40"
      contentClassName="fixed inset-x-3 top-[12dvh] z-40 mx-auto max-w-xl animate-appear overflow-clip rounded-xl border bg-raised shadow-overlay"
    >
      <div className="flex items-center gap-2.5 border-b px-4">
        <Search aria-hidden className="size-4 text-fg-muted" />
        <Command.Input
          value={typed}
          onValueChange={setTyped}
          placeholder="Go to a page, or paste a run or decision id"
          className="h-12 min-w-0 flex-1 text-base outline-none placeholder:text-fg-muted sm:text-sm"
        />
      </div>
      <Command.List className="max-h-[50dvh] scroll-py-2 overflow-y-auto p-1.5">
        <Command.Empty className="p-6 text-center text-fg-muted">Nothing matches.</Command.Empty>
        {groups.map(({ heading, actions }) => (
          <Command.Group key={heading} heading={<p className="px-2.5 py-1.5 text-xs text-fg-muted">{heading}</p>}>
            {actions.map(({ label, icon: Icon, run }, index) => (
              <Command.Item
                key={index}
                value={`${index} ${label}`}
                className="flex h-9 cursor-pointer items-center gap-2.5 rounded-md px-2.5 data-[selected=true]:bg-muted"
                onSelect={() => {
                  onClose();
                  run();
                }}
              >
                <Icon aria-hidden className="size-4 shrink-0 text-fg-muted" />
                <span className="truncate">{label}</span>
              </Command.Item>
            ))}
          </Command.Group>
        ))}
      </Command.List>
    </Command.Dialog>
  );
}
