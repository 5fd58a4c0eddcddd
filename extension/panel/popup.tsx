import '../../renderer/ui/styles/index.css';
import './popup/popup.css';
import { createRoot } from 'react-dom/client';
import { Toasts } from '../../renderer/ui/index.ts';
import { Popup } from './popup/Popup.tsx';

createRoot(document.getElementById('root') as HTMLElement).render(
  <>
    <Popup />
    <Toasts />
  </>,
);
