// The hub serves this page at /pair and /update, to browsers that may not have the extension yet.
import { createRoot } from 'react-dom/client';
import { Logo } from '../ui/Logo.tsx';
import '../ui/styles/index.css';
import './pair.css';
import { PairPage } from './PairPage.tsx';
import { UpdatePage } from './UpdatePage.tsx';

// A new link differs only in its fragment, which loads nothing by itself.
addEventListener('hashchange', () => location.reload());

createRoot(document.getElementById('root') as HTMLElement).render(
  <div className="stack loose">
    <header className="inline">
      <Logo size={28} />
      <strong>Pillion</strong>
    </header>
    {location.pathname === '/update' ? <UpdatePage /> : <PairPage />}
  </div>,
);
