import type { ComponentType, ReactNode } from 'react';
import { EmergencyBanner } from '@/components/emergency/emergency-banner';
import { ObserveBanner } from '@/components/keys/observe-banner';

/** Conditions that everyone must see on every page. Each renders nothing while all is well. */
const banners: ComponentType[] = [EmergencyBanner, ObserveBanner];

export function Banners(): ReactNode {
  return banners.map((Banner, index) => <Banner key={index} />);
}
