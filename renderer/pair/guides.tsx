import { DOWNLOADS } from '../../shared/protocol/install.ts';
import { CopyButton, DownloadLink } from './parts.tsx';
import type { Visitor } from './platform.ts';
import type { Step } from './Steps.tsx';

const CANARY = 'https://play.google.com/store/apps/details?id=com.microsoft.emmx.canary';

export function desktopSteps({ edge }: Visitor, purpose: 'pair' | 'update'): Step[] {
  const extensions = `${edge ? 'edge' : 'chrome'}://extensions`;
  const download: Step = {
    title: 'Download the extension',
    body: (next) => <DownloadLink href={DOWNLOADS.desktop} onStart={next} />,
  };
  if (purpose === 'update') {
    const replace: Step = {
      title: 'Unzip it over the old folder',
      body: () => (
        <p>
          Replace the files in the folder that you loaded before; <code>{extensions}</code> shows it under{' '}
          <strong>Details</strong>. The extension then reloads by itself within a minute.
        </p>
      ),
    };
    return [download, replace];
  }
  return [
    download,
    {
      title: 'Unzip it',
      body: () => <p>Put the folder somewhere that it can stay: the browser runs the extension from there.</p>,
      confirm: 'It is unzipped',
    },
    {
      title: 'Load it into this browser',
      body: () => (
        <>
          <p>
            In a new tab open <code>{extensions}</code>, turn on <strong>Developer mode</strong>, choose{' '}
            <strong>Load unpacked</strong> and pick the folder. Keep this tab open: it pairs by itself.
          </p>
          <CopyButton text={extensions}>Copy the address</CopyButton>
        </>
      ),
    },
  ];
}

export const ANDROID_INSTALL: Step[] = [
  { title: 'Download the extension', body: (next) => <DownloadLink href={DOWNLOADS.android} onStart={next} /> },
  {
    title: 'Rename the file',
    body: () => (
      <p>
        In the Files app, open Downloads and rename <code>pillion.bin</code> to <code>pillion.crx</code>. Edge discards
        a download that already has that name.
      </p>
    ),
    confirm: 'It is renamed',
  },
  {
    title: 'Install it',
    body: () => (
      <p>
        In Canary open Settings, Developer options, <strong>Extension install by crx</strong>, and pick{' '}
        <code>pillion.crx</code>. Then come back to this tab: it goes on by itself.
      </p>
    ),
  },
];

export const ANDROID_PREPARE: Step[] = [
  // This page came over the tailnet, which proves the step.
  { title: 'Connect the Tailscale app', body: () => null },
  {
    title: 'Open this page in Edge Canary',
    body: () => (
      <>
        <p>
          Only Canary can install an extension from a file.{' '}
          <a href={CANARY} target="_blank" rel="noreferrer">
            Get it from Google Play
          </a>
          , then paste this page&apos;s link into it.
        </p>
        <CopyButton text={location.href}>Copy the link</CopyButton>
      </>
    ),
    confirm: 'I am in Canary',
  },
  {
    title: 'Turn on developer options',
    body: () => (
      <p>
        In Canary open Settings, then About Microsoft Edge, and tap the <strong>build number</strong> five times.
      </p>
    ),
    confirm: 'They are on',
  },
];

export const ANDROID_BATTERY: Step = {
  title: 'Let it work with the screen off',
  body: () => (
    <p>
      In Android&apos;s Settings, Apps, set the battery use of <strong>Edge Canary</strong> and{' '}
      <strong>Tailscale</strong> to <strong>Unrestricted</strong>. Otherwise agents wait until you touch the phone.
    </p>
  ),
  confirm: 'Done',
};
