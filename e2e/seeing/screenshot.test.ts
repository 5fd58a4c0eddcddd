import { existsSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { expect, test } from 'vitest';
import type { Reply } from '../harness/agent.ts';
import { until } from '../harness/ride.ts';
import { DENIED_HOST, seeingRide } from './fixture.ts';

const { visit, ride } = seeingRide();

/** The browser decodes the picture, and counts its pixels by rough colour. */
async function examine(reply: Reply) {
  const image = reply.content.find(({ type }) => type === 'image');
  if (!image) throw new Error(`No picture in: ${reply.text}`);
  return coloursIn(`data:${image.mimeType};base64,${image.data}`);
}

function coloursIn(url: string) {
  return ride().browser.inWorker(`(async () => {
    const image = await createImageBitmap(await (await fetch('${url}')).blob());
    const { width, height } = image;
    const drawing = new OffscreenCanvas(width, height).getContext('2d');
    drawing.drawImage(image, 0, 0);
    const { data } = drawing.getImageData(0, 0, width, height);
    const found = { width, height, red: 0, green: 0, blue: 0, pink: 0 };
    for (let at = 0; at < data.length; at += 4) {
      const [r, g, b] = data.subarray(at, at + 3);
      if (r > 200 && g < 60 && b < 60) found.red++;
      if (r < 60 && g > 200 && b < 60) found.green++;
      if (r < 60 && g < 60 && b > 200) found.blue++;
      if (r > 190 && g < 70 && b > 90 && b < 150) found.pink++;
    }
    return found;
  })()`);
}

const block = (colour: string, more = '') =>
  `<div id=${colour} style="width:200px;height:100px;background:${colour};${more}"></div>`;
const SECRET = '<input type=password value=hunter2 style="background:red;border:0;width:150px;height:40px">';

function pageWithSecrets() {
  const { site } = ride();
  const denied = `<iframe src="${site.page('<body style="background:red">', DENIED_HOST)}"></iframe>`;
  const framed = `<iframe src="${site.page(`${SECRET}${block('blue')}`, 'other.test')}"></iframe>`;
  return `<center>${block('lime')}${SECRET}${denied}${framed}<div style="height:2500px"></div>${SECRET}${denied}</center>`;
}

test('a visible tab is pictured without the debugger', async () => {
  const page = await visit(`${block('lime')}<button>Save</button>`);
  const picture = await examine(await page.call('take_screenshot'));
  expect([picture.width, picture.height]).toEqual(await page.evaluate('[innerWidth, innerHeight]'));
  expect(picture.green).toBeGreaterThan(19_000);
  expect(picture.pink).toBe(0);
  expect(await ride().browser.inWorker('chrome.storage.session.get("debuggerSessions")')).toEqual({});
  expect((await examine(await page.call('take_screenshot', { labels: true }))).pink).toBeGreaterThan(50);
});

test('a secret that a busy page has just removed is not pictured', async () => {
  const page = await visit(`<div id=step>${SECRET}</div>`);
  await page.snapshot();
  // The picture is to be taken from the screen, whose quota an earlier test may have used.
  await delay(1100);
  await page.evaluate(
    'void setTimeout(() => { for (const end = Date.now() + 400; Date.now() < end; ); step.replaceChildren() })',
  );
  expect((await examine(await page.call('take_screenshot'))).red).toBe(0);
});

// It must be the first to use the debugger, whose banner then resizes the tab.
test('a full page is whole, to its right edge, with no label for what is scrolled away in a box', async () => {
  const page = await visit(`<body style="margin:0">${block('lime', 'margin-left:auto')}
    <div style="height:50px;overflow:auto"><button style="margin-top:1500px">Far</button></div>
    ${block('blue', 'margin-top:1600px')}`);
  const picture = await examine(await page.call('take_screenshot', { fullPage: true, labels: true }));
  expect.soft(picture.green / 20_000).toBeCloseTo(1, 1);
  expect.soft(picture.blue / 20_000).toBeCloseTo(1, 1);
  expect(picture.pink).toBe(0);
});

test.each([
  { background: false, fullPage: false },
  { background: false, fullPage: true },
  { background: true, fullPage: false },
  { background: true, fullPage: true },
])('secret fields and denied frames are blanked: %o', async ({ background, fullPage }) => {
  const page = await visit(pageWithSecrets(), { background });
  const reply = await page.call('take_screenshot', { fullPage });
  const picture = await examine(reply);
  expect(picture).toMatchObject({ red: 0 });
  expect(picture.green).toBeGreaterThan(5000);
  expect(picture.blue).toBeGreaterThan(3000);
  expect(await page.evaluate('document.getAnimations().length')).toBe(0);
  if (!fullPage) return;
  expect(picture.height).toBe(2000);
  expect(existsSync(/^file \S+: (\S+)/m.exec(reply.text)![1]!)).toBe(true);
});

test('a hidden tab is pictured, not the tab in front, and stays hidden', async () => {
  const front = await visit(block('red'));
  const hidden = await visit(block('blue'), { background: true });
  expect(await examine(await hidden.call('take_screenshot'))).toMatchObject({
    red: 0,
    blue: expect.toSatisfy((count) => count > 19_000),
  });
  expect(await front.evaluate('document.visibilityState')).toBe('visible');
});

test('a target is cut out, far down, in a frame, or taller than the window', async () => {
  const framed = `<iframe src="${ride().site.page(block('blue'), 'other.test')}" style="border:9px solid red"></iframe>`;
  const page = await visit(`${block('lime', 'height:1500px')}${framed}${block('red', 'margin-top:2000px')}`);
  for (const [target, colour, height] of [
    ['#red', 'red', 100],
    ['#blue', 'blue', 100],
    ['#lime', 'green', 1500],
  ] as const) {
    const picture = await examine(await page.call('take_screenshot', { target }));
    expect(picture).toMatchObject({ width: 200, height });
    expect(picture[colour]).toBeGreaterThan(0.97 * 200 * height);
  }
});

test('blanks follow the zoom of the page', async () => {
  const page = await visit(pageWithSecrets());
  const zoom = (factor: number) => ride().browser.inWorker(`chrome.tabs.setZoom(${factor})`);
  await zoom(1.5);
  await expect.poll(() => page.evaluate('devicePixelRatio')).toBe(1.5);
  for (const fullPage of [false, true]) {
    const picture = await examine(await page.call('take_screenshot', { fullPage }));
    expect(picture.red).toBe(0);
    expect(picture.green).toBeGreaterThan(5000);
  }
  await zoom(1);
});

test('an approval card pictures the outlined target, without secrets', async () => {
  const page = await visit(`<form method=post><button>Place order</button></form>${pageWithSecrets()}`);
  // Pictures taken just before can use up the browser's quota, and then a card does without.
  const cardPicture = async () => {
    await page.ok('click', { target: 'button' });
    return (await ride().deny()).picture;
  };
  const picture = await coloursIn(await until('a card with a picture', cardPicture));
  expect(picture.red).toBe(0);
  expect(picture.pink).toBeGreaterThan(100);
});

test('with no banner allowed, many pictures still come, and a hidden tab is refused by name', async () => {
  await ride().call('device_update', { id: ride().browser.deviceId, noBanner: true });
  const front = await visit(block('lime'));
  for (let count = 0; count < 4; count++)
    expect((await examine(await front.call('take_screenshot'))).green).toBeGreaterThan(19_000);
  const hidden = await visit(block('blue'), { background: true });
  expect(await hidden.error('take_screenshot')).toMatch(/screenshot_unavailable.*hidden.*no banner/);
});
