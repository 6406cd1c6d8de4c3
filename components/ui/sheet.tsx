import type { ReactNode } from 'react';
import { cn } from './cn';
import { ModalFrame, type ModalProps } from './modal-frame';

const widths = { sm: 'max-w-72', md: 'max-w-xl', lg: 'max-w-3xl' };
const sides = { left: 'left-0 border-r [--slide-from:-1.5rem]', right: 'right-0 border-l' };

interface SheetProps extends ModalProps {
  size?: keyof typeof widths;
  side?: keyof typeof sides;
}

export function Sheet({ size = 'md', side = 'right', ...props }: SheetProps): ReactNode {
  return <ModalFrame className={cn('inset-y-0 w-full animate-slide-in', widths[size], sides[side])} {...props} />;
}
