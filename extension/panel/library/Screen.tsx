import { ArrowLeft } from 'lucide-react';
import { useEffect, useRef, type ReactNode } from 'react';
import { IconButton, onEscape } from '../../../renderer/ui/index.ts';

/** A screen in place of Home. */
export function Screen({
  title,
  onBack,
  children,
}: {
  title: string;
  onBack: () => void;
  children: ReactNode;
}): ReactNode {
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => heading.current?.focus(), []);
  return (
    <div role="none" className="page" onKeyDown={onEscape(onBack)}>
      <header className="bar">
        <IconButton icon={ArrowLeft} label="Back" onPress={onBack} />
        <h1 ref={heading} tabIndex={-1}>
          {title}
        </h1>
      </header>
      {children}
    </div>
  );
}
