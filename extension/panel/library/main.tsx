import '../../../renderer/ui/styles/index.css';
import './library.css';
import { BookX } from 'lucide-react';
import { createRoot } from 'react-dom/client';
import { Empty, Toasts } from '../../../renderer/ui/index.ts';
import { Librarian } from './Librarian.tsx';

createRoot(document.getElementById('root') as HTMLElement).render(
  <>
    {chrome.bookmarks ? (
      <Librarian />
    ) : (
      <main className="librarian">
        <h1 className="bar">Pillion Library</h1>
        <Empty icon={BookX} title="This browser has no bookmarks for extensions">
          The library files tabs as bookmarks, so it cannot work here. The Pillion console can still find this
          browser&apos;s tabs, and open pages from your other libraries on it.
        </Empty>
      </main>
    )}
    <Toasts />
  </>,
);
