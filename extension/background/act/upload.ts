import { Failure } from '../../../shared/failure.ts';
import type { Frame } from '../pages/frames.ts';
import { click } from './gestures.ts';
import type { Scene } from './scene.ts';
import { settle } from './settle.ts';

const PIECE_BYTES = 1024 * 1024;

/** The bytes stay in the extension's own world until they are given to the page. */
async function sendFiles(scene: Scene, frame: Frame): Promise<void> {
  const { job, turn } = scene;
  const files = await job.readFiles();
  // A long transfer extends the permit.
  turn.deadline = job.deadline;
  await scene.call(frame, 'begin', { turn });
  for (const [index, file] of files.entries()) {
    for (let at = 0; at === 0 || at < file.size; at += PIECE_BYTES) {
      const base64 = new Uint8Array(await file.slice(at, at + PIECE_BYTES).arrayBuffer()).toBase64();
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
