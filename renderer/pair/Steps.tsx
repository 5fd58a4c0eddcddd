import { Check } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Button } from '../ui/Button.tsx';

export interface Step {
  title: string;
  /** `next` moves on, for a step whose end the page can see. */
  body: (next: () => void) => ReactNode;
  /** The button that moves on, for a step whose end only the person can see. */
  confirm?: string;
}

interface StepsProps {
  steps: Step[];
  /** How many steps are known to be done, whatever the person has clicked. */
  proven: number;
  /** The furthest step that the person can click their way to. */
  furthest?: number;
}

/** A phone unloads this page while the person is in Settings, so their place is kept in the tab's history entry. */
function usePlace(): [number | undefined, (place: number) => void] {
  const [place, setPlace] = useState((history.state as { place?: number } | null)?.place);
  return [
    place,
    (next) => {
      history.replaceState({ place: next }, '');
      setPlace(next);
    },
  ];
}

export function Steps({ steps, proven, furthest = steps.length }: StepsProps): ReactNode {
  const [place = 0, goTo] = usePlace();
  const current = Math.min(Math.max(place, proven), furthest);
  return (
    <ol className="card steps">
      {steps.map(({ title, body, confirm }, index) => (
        <li key={title} aria-current={index === current ? 'step' : undefined}>
          <button
            type="button"
            className="inline"
            disabled={index < proven || index > furthest}
            onClick={() => goTo(index)}
          >
            <span className="marker" data-tone={index < current ? 'good' : index === current ? 'accent' : 'neutral'}>
              {index < current ? <Check aria-label="Done:" /> : index + 1}
            </span>
            {title}
          </button>
          {index === current && (
            <div className="stack">
              {body(() => goTo(index + 1))}
              {confirm && (
                <Button variant="primary" onPress={() => goTo(index + 1)}>
                  {confirm}
                </Button>
              )}
            </div>
          )}
        </li>
      ))}
    </ol>
  );
}
