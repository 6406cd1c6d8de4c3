'use client';

import type { ReactNode } from 'react';
import { Button, ButtonLink, type ButtonProps } from '@/components/ui/button';
import { MenuItem, type MenuItemProps } from '@/components/ui/dropdown-menu';
import { Tooltip } from '@/components/ui/tooltip';
import { useCan } from '@/lib/client/account';
import { describeRequirement, type Permission } from '@/lib/contracts/roles';

function describeNeed(permission: Permission): string {
  return `Needs ${describeRequirement(permission)}`;
}

/** A button, or with `href` a link, that says which role it needs when the reader lacks it. */
export function PermissionButton({
  permission,
  href,
  ...props
}: ButtonProps & { permission: Permission; href?: string }): ReactNode {
  const can = useCan();
  if (!can(permission)) {
    // aria-disabled keeps it focusable, so the reason can be reached by keyboard and touch.
    const need = describeNeed(permission);
    return (
      <Tooltip content={need}>
        <Button {...props} type="button" disabled={false} aria-disabled aria-description={need} onClick={undefined} />
      </Tooltip>
    );
  }
  if (href === undefined) return <Button {...props} />;
  const { variant, size, icon, className, children } = props;
  return <ButtonLink {...{ href, variant, size, icon, className }}>{children}</ButtonLink>;
}

export function PermissionMenuItem({ permission, ...props }: MenuItemProps & { permission: Permission }): ReactNode {
  const can = useCan();
  return can(permission) ? <MenuItem {...props} /> : <MenuItem {...props} disabled hint={describeNeed(permission)} />;
}
