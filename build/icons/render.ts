// `node build/icons/render.ts PATH_TO_CHROMIUM` redraws every icon from the logo.
import { readFileSync } from 'node:fs';
import { chromium } from 'playwright';
import { inRoot } from '../paths.ts';

const logo = readFileSync(inRoot('renderer/ui/logo.svg'), 'utf8');

const browser = await chromium.launch({ executablePath: process.argv[2] });
const page = await browser.newPage();

async function render(svg: string, name: string, size: number): Promise<void> {
  await page.setViewportSize({ width: size, height: size });
  await page.setContent(`<body style="margin: 0; display: grid">${svg}</body>`);
  await page.screenshot({ path: inRoot('build/icons', `${name}.png`), omitBackground: true });
}

function tile(colour: string, content: string): string {
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 64 64"><rect width="64" height="64" rx="15" fill="${colour}"/>${content}</svg>`;
}

// Desktops expect a margin around an app's icon.
await render(logo.replace('0 0 64 64', '-6 -6 76 76'), 'icon', 512);
for (const size of [16, 32, 48, 128]) await render(logo, `extension/${size}`, size);

// The states differ in shape as well as in colour.
await render(logo.replace('#4f53dd', '#6b6f7d'), 'tray/idle', 64);
await render(logo.replace('</svg>', '<circle cx="52" cy="52" r="11" fill="#3ddc84"/></svg>'), 'tray/working', 64);
await render(tile('#cf3131', '<rect x="19" y="19" width="26" height="26" rx="4" fill="#fff"/>'), 'tray/stopped', 64);
for (let count = 1; count <= 10; count++) {
  const [text, size] = count < 10 ? [count, 50] : ['9+', 38];
  const digits = `<text x="32" y="${32 + size * 0.36}" font-family="DejaVu Sans" font-weight="bold" font-size="${size}" text-anchor="middle" fill="#241700">${text}</text>`;
  await render(tile('#f0a420', digits), `tray/waiting-${count}`, 64);
}
await browser.close();
