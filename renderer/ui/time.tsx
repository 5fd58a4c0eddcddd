import { useEffect, useState, type ReactNode } from 'react';
import { ago, dateAndTime, timeLeft } from './format.ts';

export function useNow(everyMs: number): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), everyMs);
    return () => clearInterval(timer);
  }, [everyMs]);
  return now;
}

export function Ago({ at }: { at: number }): ReactNode {
  return <time title={dateAndTime.format(at)}>{ago(useNow(20_000) - at)}</time>;
}

export function Countdown({ until }: { until: number }): ReactNode {
  return <time title={dateAndTime.format(until)}>{timeLeft(until - useNow(1000))}</time>;
}
