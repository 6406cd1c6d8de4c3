import type { ComponentType, ReactNode } from 'react';
import { EmergencyBanner } from '@/components/emergency/emergency-banner';
import { ObserveBanner } from '@/components/keys/observe-banner';

/** Conditions that everyone must see on every page. Each renders nothing while all is well. */
const banners: ComponentType[] = [EmergencyBanner, ObserveBanner];

export function Banners(): ReactNode {
  return (
    <div className="flex flex-wrap gap-1.5 empty:hidden max-sm:-my-2 sm:gap-2">
      {banners.map((Banner, index) => (
        <Banner key={index} />
      ))}
    </div>
  );
}
