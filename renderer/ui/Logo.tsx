import type { ReactNode } from 'react';
import logo from './logo.svg';

export function Logo({ size = 22 }: { size?: number }): ReactNode {
  return <img src={logo} alt="" width={size} height={size} />;
}
