import { useQuery } from '@tanstack/react-query';
import { ExternalLink, FolderOpen, RefreshCw } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Pairing } from '../../shared/console/views.ts';
import { call, Loaded, queryFor, run } from '../hub/index.ts';
import { Button, Copyable, Countdown, IconButton, Notice, useNow } from '../ui/index.ts';
import { QrCode } from '../ui/QrCode.tsx';
import { toastError } from '../ui/toast.tsx';

/** A fresh one-time code, and the steps that use it. */
export function PairDevice(): ReactNode {
  const query = useQuery({ ...queryFor('pairing_start', {}), gcTime: 0 });
  return <Loaded query={query}>{(first) => <RenewableCode first={first} />}</Loaded>;
}

/** Renewing keeps the link, so a device that is half way through its install just goes on. */
function RenewableCode({ first }: { first: Pairing }): ReactNode {
  const [pairing, setPairing] = useState(first);
  const renew = (): void => void call('pairing_start', { renew: pairing.code }).then(setPairing, toastError);
  return <PairingSteps pairing={pairing} onRenew={renew} />;
}

function PairingSteps({ pairing, onRenew }: { pairing: Pairing; onRenew: () => void }): ReactNode {
  const { url, localUrl, remote, extensionDir, expiresAt } = pairing;
  const expired = useNow(1000) >= expiresAt;
  const renew = (
    <Button small icon={RefreshCw} onPress={onRenew}>
      Renew
    </Button>
  );
  if (expired) {
    return (
      <Notice tone="warn" action={renew}>
        This pairing link has expired. Renew it, and a device that has it open carries on.
      </Notice>
    );
  }
  return (
    <div className="stack">
      <ol className="numbered stack">
        <li className="stack tight">
          <p>
            In Edge or Chrome, open this page and turn on <strong>Developer mode</strong>.
          </p>
          <Copyable label="address of the extensions page" text="chrome://extensions" />
        </li>
        <li className="stack tight">
          <p>
            Choose <strong>Load unpacked</strong>, and pick this folder.
          </p>
          <Copyable label="extension folder" text={extensionDir}>
            <IconButton
              small
              icon={FolderOpen}
              label="Show the folder"
              onPress={() => run('path_reveal', { path: extensionDir })}
            />
          </Copyable>
        </li>
        <li className="stack tight">
          <p>Open this link in that browser. It pairs by itself.</p>
          <Copyable label="pairing link" text={localUrl}>
            <IconButton
              small
              icon={ExternalLink}
              label="Open it in your default browser"
              onPress={() => run('link_open', { url: localUrl })}
            />
          </Copyable>
        </li>
      </ol>
      {remote ? (
        <div className="inline">
          <QrCode text={url} label="QR code of the link for other devices" />
          <div className="stack tight grow padded">
            <strong>On a phone or another computer</strong>
            <p className="muted">Install the Tailscale app there and sign in. Then scan the code or open this link.</p>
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
