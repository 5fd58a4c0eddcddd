import type { ReactNode } from 'react';
import type { UpdateStatus } from '../../shared/protocol/install.ts';
import { Notice } from '../ui/status.tsx';
import { ANDROID_INSTALL, desktopSteps } from './guides.tsx';
import { Unreachable } from './parts.tsx';
import { visitor } from './platform.ts';
import { Steps } from './Steps.tsx';
import { useHub } from './useHub.ts';

const isFinal = ({ state }: UpdateStatus): boolean => state !== 'outdated';

export function UpdatePage(): ReactNode {
  const { answer, unreachable } = useHub('/update/status', '', isFinal);
  const who = visitor();
  return (
    <>
      <h1>Update the extension</h1>
      {unreachable && <Unreachable />}
      {answer?.state === 'current' && <Notice tone="good">The extension is up to date, and still paired.</Notice>}
      {answer?.state === 'unpaired' && (
        <Notice tone="warn">
          No browser on this device is paired. Open this page in the one that needs the update.
        </Notice>
      )}
      {answer?.state === 'outdated' && (
        <>
          <p>Install the new version over the old one. Removing the old one first would also remove its pairing.</p>
          <Steps steps={who.platform === 'android' ? ANDROID_INSTALL : desktopSteps(who, 'update')} proven={0} />
        </>
      )}
    </>
  );
}
