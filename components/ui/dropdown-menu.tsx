'use client';

import { Check, Ellipsis, type LucideIcon } from 'lucide-react';
import { DropdownMenu as Primitive } from 'radix-ui';
import type { ReactNode } from 'react';
import { Button } from './button';
import { cn } from './cn';
import { floatingClass } from './popover';

type DropdownMenuProps = { align?: 'start' | 'end'; children: ReactNode } & (
  { trigger: ReactNode; label?: undefined } | { trigger?: undefined; label: string }
);

/** Given a `label` in place of a `trigger`, it opens from a "…" button of that name. */
export function DropdownMenu({ trigger, label, align = 'end', children }: DropdownMenuProps): ReactNode {
  return (
    <Primitive.Root modal={false}>
      <Primitive.Trigger asChild>
        {trigger ?? <Button variant="ghost" size="sm" icon={Ellipsis} aria-label={label} />}
      </Primitive.Trigger>
      <Primitive.Portal>
        <Primitive.Content
          align={align}
          sideOffset={4}
          collisionPadding={8}
          className={cn(
            floatingClass,
            'max-h-(--radix-dropdown-menu-content-available-height) min-w-52 overflow-y-auto p-1',
          )}
        >
          {children}
        </Primitive.Content>
      </Primitive.Portal>
    </Primitive.Root>
  );
}

export interface MenuItemProps {
  onSelect: () => void;
  icon?: LucideIcon;
  destructive?: boolean;
  disabled?: boolean;
  checked?: boolean;
  hint?: string;
  children: ReactNode;
}

export function MenuItem({ icon: Icon, destructive, checked, hint, children, ...props }: MenuItemProps): ReactNode {
  return (
    <Primitive.Item
      {...(checked !== undefined && { role: 'menuitemradio', 'aria-checked': checked })}
      className={cn(
        'flex h-8 cursor-pointer items-center gap-2 rounded-md px-2 outline-none select-none data-disabled:cursor-not-allowed data-disabled:opacity-60 data-highlighted:bg-muted',
        destructive && 'text-danger',
      )}
      {...props}
    >
      {Icon && <Icon aria-hidden className={cn('size-3.5 shrink-0', !destructive && 'text-fg-muted')} />}
      <span className="flex-1 truncate">{children}</span>
      {hint && <span className="pl-2 text-xs text-fg-muted">{hint}</span>}
      {checked && <Check aria-hidden className="size-3.5" />}
    </Primitive.Item>
  );
}

export function MenuLabel({ children }: { children: ReactNode }): ReactNode {
  return <Primitive.Label className="truncate px-2 py-1.5 text-xs text-fg-muted">{children}</Primitive.Label>;
}

export function MenuSeparator(): ReactNode {
  return <Primitive.Separator className="-mx-1 my-1 h-px bg-line" />;
}
