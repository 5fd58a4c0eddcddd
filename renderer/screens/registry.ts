import * as icons from 'lucide-react';
import type { ComponentType } from 'react';
import { Agents } from './agents/Agents.tsx';
import { Approvals } from './approvals/Approvals.tsx';
import { Apps } from './apps/Apps.tsx';
import { Archives } from './archive/Archives.tsx';
import { Audit } from './audit/Audit.tsx';
import { Devices } from './devices/Devices.tsx';
import { Doctor } from './doctor/Doctor.tsx';
import { Library } from './library/Library.tsx';
import { Models } from './models/Models.tsx';
import { Overview } from './overview/Overview.tsx';
import { Policy } from './policy/Policy.tsx';
import { Queue } from './queue/Queue.tsx';
import { Settings } from './settings/Settings.tsx';
import { Tailnet } from './tailnet/Tailnet.tsx';

interface Screen {
  id: string;
  label: string;
  icon: icons.LucideIcon;
  /** Its heading in the sidebar. */
  group: '' | 'Tools' | 'Access' | 'System';
  Component: ComponentType;
}

/** In the sidebar's order. The console opens on the first. */
export const SCREENS: [Screen, ...Screen[]] = [
  { id: 'overview', label: 'Overview', icon: icons.PanelsTopLeft, group: '', Component: Overview },
  { id: 'approvals', label: 'Approvals', icon: icons.ShieldCheck, group: '', Component: Approvals },
  { id: 'queue', label: 'Queue', icon: icons.ListChecks, group: '', Component: Queue },
  { id: 'audit', label: 'Audit log', icon: icons.ScrollText, group: '', Component: Audit },
  { id: 'archives', label: 'Archives', icon: icons.Archive, group: 'Tools', Component: Archives },
  { id: 'apps', label: 'Apps', icon: icons.AppWindow, group: 'Tools', Component: Apps },
  { id: 'library', label: 'Library', icon: icons.Library, group: 'Tools', Component: Library },
  { id: 'agents', label: 'Agents', icon: icons.Bot, group: 'Access', Component: Agents },
  { id: 'devices', label: 'Devices', icon: icons.MonitorSmartphone, group: 'Access', Component: Devices },
  { id: 'policy', label: 'Policy', icon: icons.EyeOff, group: 'Access', Component: Policy },
  { id: 'tailnet', label: 'Tailnet', icon: icons.Network, group: 'System', Component: Tailnet },
  { id: 'doctor', label: 'Doctor', icon: icons.Stethoscope, group: 'System', Component: Doctor },
  { id: 'models', label: 'Models', icon: icons.Sparkles, group: 'System', Component: Models },
  { id: 'settings', label: 'Settings', icon: icons.Settings, group: 'System', Component: Settings },
];
