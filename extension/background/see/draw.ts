import type { Box } from '../../../shared/page/core.ts';
import type { Scene } from '../../../shared/page/see.ts';
import { QUALITY } from './capture.ts';

const BLANK = '#808080';
const ACCENT = '#e11d74';
const LABEL_HEIGHT = 14;

/** A captured image, and where it lies in the top viewport. */
export interface Shot {
  data: string;
  x: number;
  y: number;
  /** Image pixels for each CSS pixel. */
  scale: number;
}

export interface Marks {
  area: Box;
  blanks: Box[];
  labels?: Scene['labels'];
  outline?: Box;
}

function context(width: number, height: number): OffscreenCanvasRenderingContext2D {
  const canvas = new OffscreenCanvas(Math.max(1, Math.round(width)), Math.max(1, Math.round(height)));
  const drawing = canvas.getContext('2d', { alpha: false, willReadFrequently: true });
  if (!drawing) throw new Error('The browser gave no canvas');
  return drawing;
}

/** Crops a shot to an area, blanks what may not be seen, and draws our marks on it. */
export async function draw(shot: Shot, { area, blanks, labels = [], outline }: Marks): Promise<OffscreenCanvas> {
  const bytes = await (await fetch(`data:image/jpeg;base64,${shot.data}`)).blob();
  const image = await createImageBitmap(bytes);
  const { scale } = shot;
  const drawing = context(area.width * scale, area.height * scale);
  drawing.drawImage(image, Math.round((shot.x - area.x) * scale), Math.round((shot.y - area.y) * scale));
  image.close();
  drawing.setTransform(scale, 0, 0, scale, -area.x * scale, -area.y * scale);
  drawing.fillStyle = BLANK;
  for (const { x, y, width, height } of blanks) drawing.fillRect(x - 1, y - 1, width + 2, height + 2);
  drawing.strokeStyle = ACCENT;
  drawing.font = 'bold 11px sans-serif';
  for (const { box, ref } of labels) {
    const top = Math.max(area.y, box.y - LABEL_HEIGHT + 3);
    drawing.strokeRect(box.x, box.y, box.width, box.height);
    drawing.fillStyle = ACCENT;
    drawing.fillRect(box.x, top, drawing.measureText(ref).width + 4, LABEL_HEIGHT - 2);
    drawing.fillStyle = 'white';
    drawing.fillText(ref, box.x + 2, top + LABEL_HEIGHT - 4);
  }
  drawing.lineWidth = 4;
  if (outline) drawing.strokeRect(outline.x - 4, outline.y - 4, outline.width + 8, outline.height + 8);
  return drawing.canvas;
}

/** A JPEG whose longer side is at most `longest`. */
export function encode(canvas: OffscreenCanvas, longest = Infinity): Promise<Blob> {
  const shrink = longest / Math.max(canvas.width, canvas.height);
  let source = canvas;
  if (shrink < 1) {
    const drawing = context(canvas.width * shrink, canvas.height * shrink);
    drawing.imageSmoothingQuality = 'medium';
    source = drawing.canvas;
    drawing.drawImage(canvas, 0, 0, source.width, source.height);
  }
  return source.convertToBlob({ type: 'image/jpeg', quality: QUALITY / 100 });
}

export function dataUrl(blob: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.addEventListener('load', () => resolve(reader.result as string));
    reader.addEventListener('error', () => reject(reader.error));
    reader.readAsDataURL(blob);
  });
}
