import type { LucideIcon } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { Callout } from '@/components/ui/callout';
import type { Tone } from '@/components/ui/tone';

interface BannerProps {
  tone: Tone;
  icon: LucideIcon;
  headline: ReactNode;
  /** False for someone who may not open the page. */
  reviewAt: string | false;
  /** Left out on a phone, where a banner has one line. */
  children: ReactNode;
}

export function Banner({ tone, icon, headline, reviewAt, children }: BannerProps): ReactNode {
  const review = reviewAt && (
    <Link href={reviewAt} className="font-medium underline">
      Review
    </Link>
  );
  return (
    <Callout tone={tone} icon={icon} action={review} className="grow py-1 sm:py-1.5">
      <span className="font-medium">{headline}</span> <span className="max-sm:hidden">{children}</span>
    </Callout>
  );
}
