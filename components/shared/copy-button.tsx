'use client';

import { Check, Copy } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Button, type ButtonProps } from '@/components/ui/button';
import { toast } from '@/components/ui/toast';

const CONFIRMATION_MS = 1500;

export function CopyButton({
  text,
  label = 'Copy',
  ...props
}: ButtonProps & { text: string; label?: string }): ReactNode {
  const [copied, setCopied] = useState(false);
  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      setCopied(true);
      setTimeout(() => setCopied(false), CONFIRMATION_MS);
    } catch {
      toast.error('The browser refused the clipboard. Select the text and copy it by hand.');
    }
  }
  return (
    <Button
      variant="ghost"
      size="sm"
      icon={copied ? Check : Copy}
      aria-label={copied ? 'Copied' : label}
      onClick={() => void copy()}
      {...props}
    />
  );
}
