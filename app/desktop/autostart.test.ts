import { expect, test } from 'vitest';
import { autostartEntry } from './autostart.ts';

test('an argument with reserved characters stays one argument on one line', () => {
  const exec = autostartEntry(['/opt/My Apps/pillion', '100% "$a"\\b\nHidden=true']).split('\n')[3];
  expect(exec).toBe(String.raw`Exec="/opt/My Apps/pillion" "100%% \\"\\$a\\"\\\\b\nHidden=true"`);
});
