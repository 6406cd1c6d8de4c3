'use client';

import { Lock } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { cn } from '@/components/ui/cn';
import { Tooltip } from '@/components/ui/tooltip';
import { useCan } from '@/lib/client/account';
import { describeRequirement } from '@/lib/contracts/roles';
import type { Destination } from './navigation';

interface NavigationLinkProps {
  to: Destination;
  current: boolean;
  className: string;
  onClick?: () => void;
  children: ReactNode;
}

/** A page that the reader may not open is still listed, with the role that it needs. */
export function NavigationLink({ to, current, className, onClick, children }: NavigationLinkProps): ReactNode {
  if (useCan()(to.permission))
    return (
      <Link
        href={to.href}
        prefetch={false}
        aria-current={current ? 'page' : undefined}
        onClick={onClick}
        className={cn(className, 'hover:bg-line/60 hover:text-fg', current && 'bg-line/80 text-fg')}
      >
        {children}
      </Link>
    );
  const need = `Needs ${describeRequirement(to.permission)}`;
  return (
    <Tooltip content={need}>
      <span
        role="link"
        tabIndex={0}
        aria-disabled
        aria-description={need}
        className={cn(className, 'cursor-not-allowed opacity-60')}
      >
        {children}
        <Lock aria-hidden className="size-3" />
      </span>
    </Tooltip>
  );
}
