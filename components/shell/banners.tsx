import type { ComponentType, ReactNode } from 'react';

/** Conditions that everyone must see on every page. Each renders nothing while all is well. */
const banners: ComponentType[] = [];

export function Banners(): ReactNode {
  return banners.map((Banner, index) => <Banner key={index} />);
}
