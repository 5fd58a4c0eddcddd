import { useQuery } from '@tanstack/react-query';
import { FolderOpen, RefreshCw } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Pairing } from '../../shared/console/views.ts';
import { Loaded, queryFor, run } from '../hub/index.ts';
import { Button, Copyable, Countdown, IconButton, Notice, useNow } from '../ui/index.ts';
import { QrCode } from '../ui/QrCode.tsx';

/** A fresh one-time code, and the steps that use it. */
export function PairDevice(): ReactNode {
  const query = useQuery({ ...queryFor('pairing_start', {}), gcTime: 0 });
  return (
    <Loaded query={query}>
      {(pairing) => <PairingSteps pairing={pairing} onRenew={() => void query.refetch()} />}
    </Loaded>
  );
}

function PairingSteps({ pairing, onRenew }: { pairing: Pairing; onRenew: () => void }): ReactNode {
  const { url, localUrl, remote, extensionDir, expiresAt } = pairing;
  const expired = useNow(1000) >= expiresAt;
  const renew = (
    <Button small icon={RefreshCw} onPress={onRenew}>
      New link
    </Button>
  );
  if (expired) {
    return (
      <Notice tone="warn" action={renew}>
        This pairing link has expired.
      </Notice>
    );
  }
  return (
    <div className="stack">
      <div className="stack tight">
        <p>
          In Edge or Chrome, open <code>chrome://extensions</code>, turn on <strong>Developer mode</strong>, choose{' '}
          <strong>Load unpacked</strong> and pick this folder:
        </p>
        <Copyable label="extension folder" text={extensionDir}>
          <IconButton
            small
            icon={FolderOpen}
            label="Show the folder"
            onPress={() => run('path_reveal', { path: extensionDir })}
          />
        </Copyable>
      </div>
      <div className="stack tight">
        <p>Then open this link in that browser. It pairs by itself.</p>
        <Copyable label="pairing link" text={localUrl} />
      </div>
      {remote ? (
        <div className="inline">
          <QrCode text={url} label="QR code of the link for other devices" />
          <div className="stack tight grow padded">
            <strong>On a phone or another computer</strong>
            <p className="muted">Scan the code or open this link on a device in your tailnet.</p>
            <Copyable label="link for other devices" text={url} />
          </div>
        </div>
      ) : (
        <p className="hint">
          To pair a phone or another computer, <a href="#tailnet">join your tailnet</a> first.
        </p>
      )}
      <div className="inline">
        <span className="hint grow">
          The link works once, for another <Countdown until={expiresAt} />.
        </span>
        {renew}
      </div>
    </div>
  );
}
