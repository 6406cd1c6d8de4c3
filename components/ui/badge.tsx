import type { LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { cn } from './cn';
import { type Tone, toneFill } from './tone';

interface BadgeProps extends ComponentProps<'span'> {
  tone?: Tone;
  icon?: LucideIcon;
  mono?: boolean;
}

export function Badge({ tone = 'neutral', icon: Icon, mono, className, children, ...props }: BadgeProps): ReactNode {
  return (
    <span
      className={cn(
        'inline-flex h-5 max-w-full shrink-0 items-center gap-1 rounded px-1.5 align-middle text-xs font-medium whitespace-nowrap',
        toneFill[tone],
        mono && 'font-mono font-normal',
        className,
      )}
      {...props}
    >
      {Icon && <Icon aria-hidden className="size-3 shrink-0" />}
      <span className="truncate">{children}</span>
    </span>
  );
}
