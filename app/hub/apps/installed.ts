import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { Failure } from '../../../shared/failure.ts';

function candidates(): string[] {
  const { PATH = '', ProgramFiles, LOCALAPPDATA, 'ProgramFiles(x86)': programFilesX86 } = process.env;
  if (process.platform === 'darwin')
    return ['Microsoft Edge', 'Chromium', 'Google Chrome'].map(
      (name) => `/Applications/${name}.app/Contents/MacOS/${name}`,
    );
  const [folders, programs] =
    process.platform === 'win32'
      ? [
          [programFilesX86, ProgramFiles, LOCALAPPDATA],
          [
            'Microsoft/Edge/Application/msedge.exe',
            'Chromium/Application/chrome.exe',
            'Google/Chrome/Application/chrome.exe',
          ],
        ]
      : [PATH.split(delimiter), ['microsoft-edge', 'chromium', 'chromium-browser', 'google-chrome']];
  return programs.flatMap((program) => folders.flatMap((folder) => (folder ? [join(folder, program)] : [])));
}

export function installedBrowser(): string {
  const found = candidates().find((path) => existsSync(path));
  if (found) return found;
  throw new Failure(
    'no_browser',
    "No Edge, Chromium or Chrome was found on the hub's machine. The person can install one, or name it under Apps.",
  );
}
