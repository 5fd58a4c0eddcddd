import type { InputOf } from '../../../shared/commands/catalogue.ts';
import type { Picture } from '../../../shared/commands/results.ts';
import { Failure } from '../../../shared/failure.ts';
import type { Box } from '../../../shared/page/core.ts';
import { bannerRaisedAt, withDebugger } from '../debugger/session.ts';
import type { Job } from '../job.ts';
import { hasCode } from '../pages/call.ts';
import { pageOf, type Frame } from '../pages/frames.ts';
import { onTarget } from '../pages/targets.ts';
import { callSee } from './call.ts';
import { captureByDebugger, captureScreen, isOnScreen, noPicture, quotaWait } from './capture.ts';
import { dataUrl, draw, encode, type Shot } from './draw.ts';
import { awaitPaint, shoot, viewportOf } from './shoot.ts';
import { overlap, type Stage } from './stage.ts';
import { pause } from './wait.ts';

const LONGEST_SIDE = 2000;
/** The debugger's banner usually takes its room within 150 ms. */
const BANNER_MS = 1000;
/** In device pixels. The browser's textures end not far beyond. */
const LONGEST_CAPTURE = 16_000;

function isWithin(inner: Box, outer: Box): boolean {
  const shared = overlap(inner, outer);
  return shared !== undefined && shared.width > inner.width - 1 && shared.height > inner.height - 1;
}

function areaOf(stage: Stage, fullPage: boolean): Box {
  const longest = LONGEST_CAPTURE / stage.screen.scale;
  const area = stage.target ?? (fullPage ? stage.page : viewportOf(stage));
  return { ...area, width: Math.min(area.width, longest), height: Math.min(area.height, longest) };
}

/** The debugger is for what the screen cannot give: a hidden tab, or a third picture within a second. */
async function captureViewport(job: Job, top: Frame, stage: Stage, scrolled: boolean): Promise<string> {
  const onScreen = await isOnScreen(job.tab.id);
  if (!onScreen || quotaWait() > 0) {
    try {
      return await withDebugger(job, (send) => captureByDebugger(job, send, onScreen));
    } catch (error) {
      if (!hasCode(error, 'debugger_unavailable')) throw error;
      if (!onScreen) throw noPicture(`the tab is hidden. ${(error as Failure).message.replace(/\. Use .*/, '')}`);
    }
    while (quotaWait() > 0) await pause(quotaWait());
  }
  if (stage.mayLag || scrolled) await awaitPaint(job, top);
  return captureScreen(job);
}

/** A tab that is resized in mid-picture, as by the debugger's banner, gives its viewport over and over in tiles. */
async function awaitBanner(job: Job, top: Frame, { viewport }: Stage): Promise<void> {
  while (Date.now() < bannerRaisedAt() + BANNER_MS) {
    const [{ height = 0 }, zoom] = await Promise.all([chrome.tabs.get(job.tab.id), chrome.tabs.getZoom(job.tab.id)]);
    if (height < (viewport.height - 1) * zoom) return awaitPaint(job, top);
    await pause(20);
  }
}

/** The browser lays the page out anew for such a picture, so what must not be seen is also left undrawn. */
function captureBeyond(job: Job, top: Frame, stage: Stage, area: Box): Promise<string> {
  const frames = stage.blanks.length > 0 ? stage.open : [top];
  const conceal = (input: { except: number[] } | null): Promise<unknown> =>
    Promise.all(frames.map((frame) => callSee(job, frame, 'conceal', input)));
  return withDebugger(job, async (send) => {
    const onScreen = await isOnScreen(job.tab.id);
    if (onScreen) await awaitBanner(job, top, stage);
    try {
      await conceal({ except: stage.open.map(({ number }) => number) });
      return await captureByDebugger(job, send, onScreen, {
        ...area,
        x: area.x - stage.page.x,
        y: area.y - stage.page.y,
      });
    } finally {
      await conceal(null);
    }
  });
}

export async function screenshot(input: InputOf<'browser_take_screenshot'>, job: Job): Promise<Picture> {
  const { target, fullPage = false } = input;
  if (target && fullPage) throw new Failure('invalid_arguments', 'Give target or fullPage, not both.');
  const top = await pageOf(job);
  const revealed = target
    ? await onTarget(job, target, async (frame) => ({
        frame,
        target,
        scrolled: await callSee(job, frame, 'reveal', { target }),
      }))
    : undefined;
  const labels = input.labels ? (fullPage ? 'page' : 'viewport') : undefined;
  let area: Box = { x: 0, y: 0, width: 0, height: 0 };
  let isWholeShot = true;
  const { shot, stage } = await shoot(job, top, { target: revealed, labels }, async (measured): Promise<Shot> => {
    if (target && !measured.target) throw noPicture('the target lies outside its frame');
    area = areaOf(measured, fullPage);
    const beyond = !isWithin(area, viewportOf(measured));
    isWholeShot = beyond || (!target && !fullPage);
    if (beyond)
      return {
        data: await captureBeyond(job, top, measured, area),
        x: area.x,
        y: area.y,
        scale: measured.screen.scale,
      };
    return { data: await captureViewport(job, top, measured, revealed !== undefined), ...measured.screen };
  });

  const blanks = stage.blanks.filter((box) => overlap(box, area));
  const longest = Math.max(area.width, area.height) * shot.scale;
  const scale = shot.scale * Math.min(1, LONGEST_SIDE / longest);
  const notes = [
    blanks.length > 0 && 'Grey boxes cover secret fields and frames that are not shown.',
    revealed?.scrolled && 'The page was scrolled to the target.',
    fullPage &&
      area.height < stage.page.height &&
      `It shows the top ${Math.round(area.height)} of ${stage.page.height} px.`,
    !target && !fullPage && Math.abs(scale - 1) > 0.01 && `Divide its coordinates by ${scale.toFixed(2)} to click.`,
  ].filter((note) => typeof note === 'string');
  const page = { url: stage.url, title: stage.title, notes, mimeType: 'image/jpeg' } as const;
  if (isWholeShot && blanks.length === 0 && !labels && longest <= LONGEST_SIDE) return { ...page, data: shot.data };
  const canvas = await draw(shot, { area, blanks, labels: stage.labels });
  const url = await dataUrl(await encode(canvas, LONGEST_SIDE));
  const file =
    longest > LONGEST_SIDE ? await job.saveFile('screenshot.jpg', 'image/jpeg', await encode(canvas)) : undefined;
  return { ...page, data: url.slice(url.indexOf(',') + 1), file };
}
