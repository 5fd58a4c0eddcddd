import { useEffect, useState } from 'react';

const POLL_MS = 1000;
const PATIENCE_MS = 8000;

/** Asks the hub again and again, until `isFinal` holds. Both arguments after the path must be stable. */
export function useHub<Answer>(
  path: string,
  body: string,
  isFinal: (answer: Answer) => boolean,
): { answer?: Answer; unreachable: boolean } {
  const [answer, setAnswer] = useState<Answer>();
  const [unreachable, setUnreachable] = useState(false);
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout>;
    const ask = async (): Promise<void> => {
      const signal = AbortSignal.timeout(PATIENCE_MS);
      const latest = await fetch(path, { method: 'POST', body, signal })
        .then((response) => (response.ok ? (response.json() as Promise<Answer>) : undefined))
        .catch(() => undefined);
      setUnreachable(!latest);
      if (latest) setAnswer(latest);
      if (!latest || !isFinal(latest)) timer = setTimeout(() => void ask(), POLL_MS);
    };
    void ask();
    return () => clearTimeout(timer);
  }, [path, body, isFinal]);
  return { answer, unreachable };
}
