import {
  Activity,
  Bell,
  BookOpen,
  Cable,
  Cpu,
  FileCheck,
  Gauge,
  Hand,
  History,
  KeyRound,
  Layers,
  LayoutDashboard,
  ListFilter,
  type LucideIcon,
  Route,
  ScrollText,
  Server,
  Settings,
  Siren,
  UserCheck,
  Users,
  Wrench,
} from 'lucide-react';
import type { ComponentType } from 'react';
import { WaitingCount } from '@/components/approvals/waiting-count';
import type { Permission } from '@/lib/contracts/roles';

export interface Destination {
  label: string;
  href: string;
  icon: LucideIcon;
  permission: Permission;
  /** A live count beside the label. */
  badge?: ComponentType;
}

export const navigation: { title: string; destinations: Destination[] }[] = [
  {
    title: 'Security › Firewall',
    destinations: [
      { label: 'Overview', href: '/firewall', icon: LayoutDashboard, permission: 'workspace:read' },
      { label: 'Anomalies', href: '/firewall/anomalies', icon: Activity, permission: 'anomalies:read' },
      {
        label: 'Approvals',
        href: '/firewall/approvals',
        icon: Hand,
        permission: 'approvals:read',
        badge: WaitingCount,
      },
      { label: 'Events', href: '/firewall/events', icon: ScrollText, permission: 'events:read' },
      { label: 'Runs', href: '/firewall/runs', icon: Route, permission: 'events:read' },
      { label: 'Rules', href: '/firewall/rules', icon: ListFilter, permission: 'policies:read' },
      { label: 'Policies', href: '/firewall/policies', icon: Layers, permission: 'policies:read' },
      { label: 'Tools', href: '/firewall/tools', icon: Wrench, permission: 'tools:read' },
      { label: 'MCP servers', href: '/firewall/mcp-servers', icon: Server, permission: 'mcp:read' },
      { label: 'Budgets', href: '/firewall/budgets', icon: Gauge, permission: 'events:read' },
      { label: 'Connect', href: '/firewall/connect', icon: Cable, permission: 'workspace:read' },
      { label: 'Evidence', href: '/firewall/evidence', icon: FileCheck, permission: 'audit:read' },
      { label: 'Emergency', href: '/firewall/emergency', icon: Siren, permission: 'events:read' },
    ],
  },
  {
    title: 'Workspace',
    destinations: [
      { label: 'Keys', href: '/keys', icon: KeyRound, permission: 'keys:read' },
      { label: 'Members', href: '/members', icon: Users, permission: 'members:read' },
      { label: 'Providers', href: '/providers', icon: Cpu, permission: 'providers:read' },
      { label: 'Notifications', href: '/notifications', icon: Bell, permission: 'settings:write' },
      { label: 'Settings', href: '/settings', icon: Settings, permission: 'settings:read' },
      { label: 'Audit log', href: '/audit', icon: History, permission: 'audit:read' },
      { label: 'Access review', href: '/access-review', icon: UserCheck, permission: 'audit:read' },
      { label: 'API reference', href: '/api-reference', icon: BookOpen, permission: 'workspace:read' },
    ],
  },
];

export function destinationAt(pathname: string): Destination | undefined {
  return navigation
    .flatMap(({ destinations }) => destinations)
    .findLast(({ href }) => pathname === href || pathname.startsWith(`${href}/`));
}
