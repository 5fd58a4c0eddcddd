import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import {
  Text,
  UNSTABLE_Toast as Toast,
  UNSTABLE_ToastContent as ToastContent,
  UNSTABLE_ToastQueue as ToastQueue,
  UNSTABLE_ToastRegion as ToastRegion,
} from 'react-aria-components';
import { messageOf } from '../../shared/failure.ts';
import { Button, IconButton } from './Button.tsx';
import { Dot, type Tone } from './status.tsx';

const queue = new ToastQueue<{ text: string; tone: Tone; undo?: () => void }>({ maxVisibleToasts: 3 });

export function toast(text: string, undo?: () => void): void {
  queue.add({ text, tone: 'good', undo }, { timeout: 5000 });
}

export function toastError(error: unknown): void {
  queue.add({ text: messageOf(error), tone: 'bad' }, { timeout: 15_000 });
}

export function Toasts(): ReactNode {
  return (
    <ToastRegion queue={queue} className="toasts">
      {({ toast: item }) => (
        <Toast toast={item} className="notice">
          <Dot tone={item.content.tone} />
          <ToastContent className="grow">
            <Text slot="title">{item.content.text}</Text>
          </ToastContent>
          {item.content.undo && (
            <Button small slot="close" aria-label="Undo" onPress={item.content.undo}>
              Undo
            </Button>
          )}
          <IconButton slot="close" small icon={X} label="Dismiss" />
        </Toast>
      )}
    </ToastRegion>
  );
}
