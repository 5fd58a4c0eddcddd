import { useVirtualizer } from '@tanstack/react-virtual';
import { useRef, useState } from 'react';
import { createRoot } from 'react-dom/client';

function Rows() {
  const list = useRef<HTMLDivElement>(null);
  const [picked, setPicked] = useState<number>();
  // oxlint-disable-next-line react/incompatible-library -- the React compiler is not used here
  const rows = useVirtualizer({ count: 10_000, getScrollElement: () => list.current, estimateSize: () => 30 });
  return (
    <>
      <output id="picked">{picked}</output>
      <div id="rows" ref={list} style={{ height: 300, overflow: 'auto' }}>
        <div style={{ height: rows.getTotalSize(), position: 'relative' }}>
          {rows.getVirtualItems().map(({ index, start }) => (
            <button key={index} style={{ position: 'absolute', top: start }} onClick={() => setPicked(index)}>
              {`Row ${index}`}
            </button>
          ))}
        </div>
      </div>
    </>
  );
}

createRoot(document.body.appendChild(document.createElement('main'))).render(<Rows />);
