'use client';

import { LogOut, type LucideIcon, Monitor, Moon, Plug, Sun, UserRound } from 'lucide-react';
import { signOut } from 'next-auth/react';
import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import { DropdownMenu, MenuItem, MenuLabel, MenuSeparator } from '@/components/ui/dropdown-menu';
import { toast } from '@/components/ui/toast';
import { useAccount } from '@/lib/client/account';
import { callApi } from '@/lib/client/api';
import { humanize } from '@/lib/client/format';
import { type Theme, themes } from '@/lib/client/theme';
import { accountEndpoints } from '@/lib/contracts/account';
import { GRANTS_PAGE } from '@/lib/contracts/mcp-grants';
import { roleName } from '@/lib/contracts/roles';
import { useTheme } from './theme-provider';

export const themeIcons: Record<Theme, LucideIcon> = { system: Monitor, light: Sun, dark: Moon };

/** next-auth reports success whether or not the session ended, so it is left only the cookie to clear. */
export async function leaveConsole(): Promise<void> {
  try {
    await callApi(accountEndpoints.endSession);
  } catch (error) {
    toast.error('You are still signed in', { description: (error as Error).message });
    return;
  }
  await signOut({ redirect: false }).catch(() => undefined);
  location.assign('/sign-in');
}

export function AccountMenu({ onNavigate }: { onNavigate?: () => void }): ReactNode {
  const { user, workspace } = useAccount();
  const { theme, setTheme } = useTheme();
  const router = useRouter();
  const name = user.name || user.email;
  function open(path: string): void {
    onNavigate?.();
    router.push(path);
  }
  return (
    <DropdownMenu
      align="start"
      trigger={
        <button
          type="button"
          aria-label={`Account: ${name}`}
          className="flex h-9 w-full items-center gap-2 rounded-md px-1.5 text-left hover:bg-line/60"
        >
          <span className="grid size-6 shrink-0 place-items-center rounded-full bg-accent-soft text-xs font-semibold text-accent uppercase">
            {[...name][0]}
          </span>
          <span className="flex-1 truncate font-medium">{name}</span>
          <span className="text-xs text-fg-muted">{roleName(workspace.role)}</span>
        </button>
      }
    >
      <MenuLabel>{user.email}</MenuLabel>
      <MenuItem icon={UserRound} onSelect={() => open('/account')}>
        Account and tokens
      </MenuItem>
      <MenuItem icon={Plug} onSelect={() => open(GRANTS_PAGE)}>
        Connected accounts
      </MenuItem>
      <MenuSeparator />
      <MenuLabel>Theme</MenuLabel>
      {themes.map((choice) => (
        <MenuItem key={choice} icon={themeIcons[choice]} checked={choice === theme} onSelect={() => setTheme(choice)}>
          {humanize(choice)}
        </MenuItem>
      ))}
      <MenuSeparator />
      <MenuItem icon={LogOut} onSelect={() => void leaveConsole()}>
        Sign out
      </MenuItem>
    </DropdownMenu>
  );
}
