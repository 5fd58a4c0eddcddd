import { Failure } from '../../../shared/failure.ts';
import type { Frame } from '../pages/frames.ts';
import { click } from './gestures.ts';
import type { Scene } from './scene.ts';
import { settle } from './settle.ts';

const PIECE_BYTES = 1024 * 1024;
const CHARACTERS_PER_CALL = 0x8000;

async function base64Of(blob: Blob): Promise<string> {
  const bytes = new Uint8Array(await blob.arrayBuffer());
  let text = '';
  for (let at = 0; at < bytes.length; at += CHARACTERS_PER_CALL) {
    text += String.fromCharCode(...bytes.subarray(at, at + CHARACTERS_PER_CALL));
  }
  return btoa(text);
}

/** The bytes stay in the extension's own world until they are given to the page. */
async function sendFiles(scene: Scene, frame: Frame): Promise<void> {
  for (const [index, file] of (await scene.job.readFiles()).entries()) {
    for (let at = 0; at === 0 || at < file.size; at += PIECE_BYTES) {
      const base64 = await base64Of(file.slice(at, at + PIECE_BYTES));
      await scene.call(frame, 'receiveFile', { index, name: file.name, type: file.type, base64 });
    }
  }
}

export async function upload(scene: Scene, target: string): Promise<void> {
  const { turn, seen } = scene;
  const { frame, held, label, route } = await scene.enterAt(target, (one) =>
    scene.call(one, 'findUpload', { turn, target }),
  );
  await scene.clear(frame, []);
  await sendFiles(scene, frame);
  if (route !== 'button') {
    scene.land();
    if (await scene.call(frame, 'giveFiles', { held })) return;
  }
  scene.remaining = 'the upload';
  await click(scene, { held, frame });
  await settle(scene);
  const { chooser } = seen;
  if (chooser === undefined) {
    throw new Failure('not_a_field', `${label} was clicked, but asked for no file. Name the file input or its button.`);
  }
  scene.remaining = undefined;
  await scene.call(frame, 'giveFiles', { held: chooser });
  seen.chooser = undefined;
}
