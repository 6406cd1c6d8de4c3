'use client';

import { X } from 'lucide-react';
import { Dialog as Primitive } from 'radix-ui';
import type { FormEvent, ReactNode } from 'react';
import { Button } from './button';
import { cn } from './cn';

export interface ModalProps {
  open: boolean;
  onOpenChange: (open: boolean) => void;
  title: ReactNode;
  description?: ReactNode;
  footer?: ReactNode;
  /** Makes body and footer one form, so that Enter and a `type="submit"` button both submit it. */
  onSubmit?: () => void;
  /** Only its own buttons close it, and not a click outside or Escape. */
  insistent?: boolean;
  children?: ReactNode;
}

interface ModalFrameProps extends ModalProps {
  className: string;
  role?: 'dialog' | 'alertdialog';
}

/** What a dialog and a side sheet have in common. */
export function ModalFrame({
  open,
  onOpenChange,
  title,
  description,
  footer,
  onSubmit,
  insistent,
  children,
  className,
  role = 'dialog',
}: ModalFrameProps): ReactNode {
  const Body = onSubmit ? 'form' : 'div';
  function submit(event: FormEvent): void {
    event.preventDefault();
    event.stopPropagation();
    onSubmit?.();
  }
  return (
    <Primitive.Root open={open} onOpenChange={onOpenChange}>
      <Primitive.Portal>
        <Primitive.Overlay className="fixed inset-0 z-40 animate-appear bg-black/40" />
        <Primitive.Content
          role={role}
          onInteractOutside={(event) => insistent && event.preventDefault()}
          onEscapeKeyDown={(event) => insistent && event.preventDefault()}
          {...(!description && { 'aria-describedby': undefined })}
          className={cn('fixed z-40 flex flex-col bg-surface shadow-overlay outline-none', className)}
        >
          <div className={cn('py-3.5 pr-12 pl-5', children && 'border-b')}>
            <Primitive.Title className="text-[15px] font-semibold wrap-anywhere">{title}</Primitive.Title>
            {description && (
              <Primitive.Description asChild>
                <div className="mt-0.5 wrap-anywhere text-fg-muted">{description}</div>
              </Primitive.Description>
            )}
          </div>
          <Body className="flex min-h-0 flex-1 flex-col" onSubmit={onSubmit && submit}>
            {children && (
              <div className="flex min-h-0 flex-1 flex-col gap-4 overflow-y-auto px-5 py-4 *:shrink-0">{children}</div>
            )}
            {footer && <div className="flex flex-wrap items-center justify-end gap-2 border-t px-5 py-3">{footer}</div>}
          </Body>
          <Primitive.Close asChild>
            <Button variant="ghost" size="sm" icon={X} aria-label="Close" className="absolute top-3 right-3" />
          </Primitive.Close>
        </Primitive.Content>
      </Primitive.Portal>
    </Primitive.Root>
  );
}
