import { Check, Copy, Download } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Button } from '../ui/Button.tsx';
import { Notice } from '../ui/status.tsx';

export function DownloadLink({ href, onStart }: { href: string; onStart: () => void }): ReactNode {
  return (
    // The link must still be in the page when the browser follows it.
    <a className="button" data-variant="primary" href={href} download onClick={() => setTimeout(onStart)}>
      <Download className="lucide" />
      Download {href.split('/').at(-1)}
    </a>
  );
}

/** Plain http has no `navigator.clipboard`. */
function copyText(text: string): void {
  const fill = (event: ClipboardEvent): void => {
    event.clipboardData?.setData('text/plain', text);
    event.preventDefault();
  };
  document.addEventListener('copy', fill, { once: true });
  document.execCommand('copy');
}

export function CopyButton({ text, children }: { text: string; children: string }): ReactNode {
  const [copied, setCopied] = useState(false);
  const copy = (): void => {
    copyText(text);
    setCopied(true);
  };
  return (
    <Button icon={copied ? Check : Copy} onPress={copy}>
      {copied ? 'Copied' : children}
    </Button>
  );
}

export function Unreachable(): ReactNode {
  return (
    <Notice tone="warn">
      The hub does not answer. Check that Pillion is running and that Tailscale is connected. This page keeps trying.
    </Notice>
  );
}
