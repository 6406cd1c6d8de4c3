import type { ReactNode } from 'react';
import { cn } from '@/components/ui/cn';
import { CopyButton } from './copy-button';

interface CodeBlockProps {
  code: string;
  label: string;
  wrap?: boolean;
  className?: string;
  /** A highlighted form of `code`. */
  children?: ReactNode;
}

export function CodeBlock({ code, label, wrap, className, children }: CodeBlockProps): ReactNode {
  return (
    <div className={cn('relative min-w-0 rounded-lg border bg-canvas', className)}>
      <pre
        role="group"
        aria-label={label}
        tabIndex={0}
        className={cn(
          'max-h-96 overflow-auto rounded-lg py-2.5 pr-11 pl-3 font-mono text-xs/5',
          wrap && 'wrap-anywhere whitespace-pre-wrap',
        )}
      >
        {children ?? code}
      </pre>
      <CopyButton text={code} label={`Copy ${label}`} className="absolute top-1.5 right-1.5 bg-canvas" />
    </div>
  );
}
