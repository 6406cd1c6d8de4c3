import {
  Activity,
  Bell,
  BookOpen,
  Bot,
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
  Plug,
  RadioTower,
  Route,
  ScrollText,
  Server,
  Settings,
  Siren,
  UserCheck,
  Users,
  UsersRound,
  Wrench,
  UserRound,
} from 'lucide-react';
import type { ComponentType } from 'react';
import { WaitingCount } from '@/components/approvals/waiting-count';
import { OWN_PAGE } from '@/lib/contracts/own';
import { GRANTS_PAGE } from '@/lib/contracts/mcp-grants';
import type { Permission } from '@/lib/contracts/roles';

export interface Destination {
  label: string;
  href: string;
  icon: LucideIcon;
  permission: Permission;
}

/** One row of the sidebar. Its pages serve one job, and are tabs of each other. */
export interface Section {
  label: string;
  icon: LucideIcon;
  pages: [Destination, ...Destination[]];
  /** A live count beside the label. */
  badge?: ComponentType;
}

function page(label: string, href: string, icon: LucideIcon, permission: Permission): Destination {
  return { label, href, icon, permission };
}

function alone(only: Destination): Section {
  return { label: only.label, icon: only.icon, pages: [only] };
}

export const navigation: { title: string; sections: Section[] }[] = [
  {
    title: 'Security › Firewall',
    sections: [
      alone(page('Overview', '/firewall', LayoutDashboard, 'workspace:read')),
      { ...alone(page('Approvals', '/firewall/approvals', Hand, 'approvals:read')), badge: WaitingCount },
      alone(page('Anomalies', '/firewall/anomalies', Activity, 'anomalies:read')),
      {
        label: 'Activity',
        icon: ScrollText,
        pages: [
          page('Events', '/firewall/events', ScrollText, 'events:read'),
          page('Runs', '/firewall/runs', Route, 'events:read'),
          page('People', '/firewall/people', UserRound, 'events:read'),
        ],
      },
      {
        label: 'Rules',
        icon: ListFilter,
        pages: [
          page('Rules', '/firewall/rules', ListFilter, 'policies:read'),
          page('Budgets', '/firewall/budgets', Gauge, 'events:read'),
          page('Policies', '/firewall/policies', Layers, 'policies:read'),
        ],
      },
      {
        label: 'Tools',
        icon: Wrench,
        pages: [
          page('Tools', '/firewall/tools', Wrench, 'tools:read'),
          page('MCP servers', '/firewall/mcp-servers', Server, 'mcp:read'),
        ],
      },
      alone(page('Emergency', '/firewall/emergency', Siren, 'events:read')),
    ],
  },
  {
    title: 'Workspace',
    sections: [
      {
        label: 'Agents',
        icon: Cable,
        pages: [
          page('Connect', '/firewall/connect', Cable, 'workspace:read'),
          page('Keys', '/keys', KeyRound, 'keys:read'),
          page('Providers', '/providers', Cpu, 'providers:read'),
          page('My agents', OWN_PAGE, Bot, 'keys:own'),
          page('Connected accounts', GRANTS_PAGE, Plug, 'keys:own'),
          page('API reference', '/api-reference', BookOpen, 'workspace:read'),
        ],
      },
      {
        label: 'Compliance',
        icon: FileCheck,
        pages: [
          page('Audit log', '/audit', History, 'audit:read'),
          page('Evidence', '/firewall/evidence', FileCheck, 'audit:read'),
          page('Streams', '/streams', RadioTower, 'streams:read'),
          page('Access review', '/access-review', UserCheck, 'audit:read'),
        ],
      },
      {
        label: 'Settings',
        icon: Settings,
        pages: [
          page('Settings', '/settings', Settings, 'settings:read'),
          page('Members', '/members', Users, 'members:read'),
          page('Groups', '/groups', UsersRound, 'members:read'),
          page('Notifications', '/notifications', Bell, 'audit:read'),
        ],
      },
    ],
  },
];

const sections = navigation.flatMap((group) => group.sections);
export const destinations = sections.flatMap(({ pages }) => pages);

export function destinationAt(pathname: string): Destination | undefined {
  return destinations.findLast(({ href }) => pathname === href || pathname.startsWith(`${href}/`));
}

export function sectionAt(pathname: string): Section | undefined {
  const here = destinationAt(pathname);
  return here && sections.find(({ pages }) => pages.includes(here));
}
