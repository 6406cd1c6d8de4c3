import type { ReactNode } from 'react';
import { cn } from './cn';
import { ModalFrame, type ModalProps } from './modal-frame';

const widths = { sm: 'max-w-md', md: 'max-w-xl', lg: 'max-w-3xl', xl: 'max-w-5xl' };

interface DialogProps extends ModalProps {
  size?: keyof typeof widths;
  role?: 'alertdialog';
}

export function Dialog({ size = 'md', ...props }: DialogProps): ReactNode {
  return (
    <ModalFrame
      className={cn('inset-x-3 top-[8dvh] mx-auto max-h-[84dvh] animate-appear rounded-xl border', widths[size])}
      {...props}
    />
  );
}
