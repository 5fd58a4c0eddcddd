import { useEffect, useRef, type ReactNode } from 'react';
import { parsePairingUrl } from '../../shared/protocol/handshake.ts';
import type { CodeStatus, UpdateStatus } from '../../shared/protocol/install.ts';
import { timeLeft } from '../ui/format.ts';
import { Notice } from '../ui/status.tsx';
import { ANDROID_BATTERY, ANDROID_INSTALL, ANDROID_PREPARE, desktopSteps } from './guides.tsx';
import { CopyButton, Unreachable } from './parts.tsx';
import { visitor } from './platform.ts';
import { Steps } from './Steps.tsx';
import { useHub } from './useHub.ts';

const isFinal = ({ state }: CodeStatus): boolean => state === 'paired' || state === 'unknown';
const always = (): boolean => true;

export function PairPage(): ReactNode {
  const code = parsePairingUrl(location.href)?.code;
  return (
    <>
      <h1>Pair this browser</h1>
      {code ? (
        <Pairing code={code} />
      ) : (
        <Notice tone="bad">
          This link is incomplete. Copy all of it, or scan the QR code, from Pillion&apos;s console or{' '}
          <code>pillion pair</code>.
        </Notice>
      )}
    </>
  );
}

function Pairing({ code }: { code: string }): ReactNode {
  const { answer, unreachable } = useHub('/pair/status', code, isFinal);
  const state = answer?.state;
  const wasExpired = useRef(false);
  useEffect(() => {
    // An extension that was refused tries again when the page loads.
    if (wasExpired.current && state === 'waiting') location.reload();
    wasExpired.current = state === 'expired';
  }, [state]);

  return (
    <>
      {unreachable ? <Unreachable /> : answer && <CodeNotice status={answer} />}
      {state === 'waiting' && <AlreadyPaired />}
      {state !== 'unknown' && <Guide paired={state === 'paired'} />}
      {answer?.state === 'waiting' && (
        <p className="muted">
          This link works once, for another <time>{timeLeft(answer.msLeft)}</time>. If that runs out, carry on: one
          click on the hub renews it.
        </p>
      )}
    </>
  );
}

/** A paired extension ignores the link, and the page would seem to hang. */
function AlreadyPaired(): ReactNode {
  const { answer } = useHub<UpdateStatus>('/update/status', '', always);
  if (!answer || answer.state === 'unpaired') return null;
  return <Notice>A browser on this device is already paired. If it is this one, there is nothing to do.</Notice>;
}

function CodeNotice({ status }: { status: CodeStatus }): ReactNode {
  switch (status.state) {
    case 'waiting':
      return null;
    case 'paired':
      return (
        <Notice tone="good">
          Paired as <strong>{status.device}</strong>.
        </Notice>
      );
    case 'expired':
      return (
        <Notice tone="warn">
          This link has expired. On the hub, press <strong>Renew</strong> in the console, or Enter in{' '}
          <code>pillion pair</code>. This page then goes on by itself.
        </Notice>
      );
    case 'unknown':
      return (
        <Notice tone="bad">
          This link no longer works. Get a new one from Pillion&apos;s console or <code>pillion pair</code>. An
          extension that you have installed can stay.
        </Notice>
      );
  }
}

function Guide({ paired }: { paired: boolean }): ReactNode {
  const who = visitor();
  if (who.platform === 'android') {
    const steps = [...ANDROID_PREPARE, ...ANDROID_INSTALL, ANDROID_BATTERY];
    const last = steps.length - 1;
    return paired ? <Steps steps={steps} proven={last} /> : <Steps steps={steps} proven={1} furthest={last - 1} />;
  }
  if (paired) return <p>Your agents can now use this browser. You can close this tab.</p>;
  if (who.platform === 'ios') {
    return <Notice tone="warn">Browsers on iPhone and iPad cannot run Pillion. Use Android or a computer.</Notice>;
  }
  if (who.chromium) return <Steps steps={desktopSteps(who, 'pair')} proven={0} />;
  return (
    <Notice tone="warn" action={<CopyButton text={location.href}>Copy the link</CopyButton>}>
      Pillion needs Edge, Chrome or another Chromium browser. Open this link in one.
    </Notice>
  );
}
