import * as icons from 'lucide-react';
import type { ComponentType } from 'react';
import { Approvals } from './approvals/Approvals.tsx';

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
  { id: 'approvals', label: 'Approvals', icon: icons.ShieldCheck, group: '', Component: Approvals },
];
