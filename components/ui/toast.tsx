'use client';

import type { ReactNode } from 'react';
import { Toaster as Sonner } from 'sonner';

export { toast } from 'sonner';

export function Toaster(): ReactNode {
  return (
    <Sonner
      position="bottom-center"
      toastOptions={{
        unstyled: true,
        classNames: {
          toast:
            'pointer-events-auto flex w-full items-center gap-2.5 rounded-lg border bg-raised px-3.5 py-3 font-sans text-sm text-fg shadow-overlay',
          content: 'min-w-0 flex-1 wrap-anywhere',
          description: 'text-xs text-fg-muted',
          actionButton: 'link shrink-0 font-medium',
          success: '[&_svg]:text-success',
          error: '[&_svg]:text-danger',
        },
      }}
    />
  );
}
