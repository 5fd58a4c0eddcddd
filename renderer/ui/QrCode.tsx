import { create } from 'qrcode';
import { useMemo, type ReactNode } from 'react';

/** Scanners need this many blank modules around the code. */
const QUIET_ZONE = 4;

export function QrCode({ text, label, size = 196 }: { text: string; label: string; size?: number }): ReactNode {
  const { path, side } = useMemo(() => {
    const { data, size: count } = create(text, { errorCorrectionLevel: 'L' }).modules;
    const squares = Array.from(data, (dark, at) =>
      dark ? `M${(at % count) + QUIET_ZONE} ${Math.floor(at / count) + QUIET_ZONE}h1v1h-1z` : '',
    );
    return { path: squares.join(''), side: count + 2 * QUIET_ZONE };
  }, [text]);
  return (
    <svg className="qr" role="img" aria-label={label} width={size} height={size} viewBox={`0 0 ${side} ${side}`}>
      <path d={path} shapeRendering="crispEdges" />
    </svg>
  );
}
