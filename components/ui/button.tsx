import { LoaderCircle, type LucideIcon } from 'lucide-react';
import Link from 'next/link';
import type { ComponentProps, MouseEvent, ReactNode } from 'react';
import { cn } from './cn';

const variants = {
  primary: 'bg-primary text-white shadow-xs hover:bg-primary-hover',
  secondary: 'border border-line-strong bg-raised text-fg shadow-xs hover:bg-muted',
  ghost: 'text-fg-muted hover:bg-muted hover:text-fg',
  danger: 'bg-destructive text-white shadow-xs hover:bg-destructive-hover',
};
const sizes = { sm: 'h-7 gap-1.5 px-2 text-xs', md: 'h-8 gap-1.5 px-3 text-sm', lg: 'h-10 gap-2 px-4 text-sm' };
const squareSizes = { sm: 'size-7', md: 'size-8', lg: 'size-10' };

interface Look {
  variant?: keyof typeof variants;
  size?: keyof typeof sizes;
  icon?: LucideIcon;
}

function buttonClass({ variant = 'secondary', size = 'md' }: Look, iconOnly: boolean): string {
  return cn(
    'inline-flex shrink-0 items-center justify-center rounded-md font-medium whitespace-nowrap transition-colors select-none',
    'disabled:pointer-events-none disabled:opacity-50 aria-disabled:cursor-not-allowed aria-disabled:opacity-50',
    variants[variant],
    iconOnly ? squareSizes[size] : sizes[size],
  );
}

export type ButtonProps = ComponentProps<'button'> & Look & { loading?: boolean };

/** The work may be done, and its button free again, before the second click of a double click. */
function ignoreRepeat(event: MouseEvent): void {
  if (event.detail < 2) return;
  event.preventDefault();
  event.stopPropagation();
}

/** With an icon and no children the button is square and needs an `aria-label`. */
export function Button({
  variant,
  size,
  icon,
  loading,
  disabled,
  className,
  children,
  ...props
}: ButtonProps): ReactNode {
  const Icon = loading ? LoaderCircle : icon;
  return (
    <button
      type="button"
      disabled={disabled || loading}
      onClickCapture={loading !== undefined || props.type === 'submit' ? ignoreRepeat : undefined}
      className={cn(buttonClass({ variant, size }, children === undefined), className)}
      {...props}
    >
      {Icon && <Icon aria-hidden className={cn('size-3.5 shrink-0', loading && 'animate-spin')} />}
      {children}
    </button>
  );
}

export function ButtonLink({
  variant,
  size,
  icon: Icon,
  className,
  children,
  ...props
}: ComponentProps<typeof Link> & Look): ReactNode {
  return (
    <Link className={cn(buttonClass({ variant, size }, children === undefined), className)} {...props}>
      {Icon && <Icon aria-hidden className="size-3.5 shrink-0" />}
      {children}
    </Link>
  );
}
