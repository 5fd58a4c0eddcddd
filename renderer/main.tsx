import './ui/styles/index.css';
import { QueryClientProvider } from '@tanstack/react-query';
import { createRoot } from 'react-dom/client';
import { queryClient } from './hub/query.ts';
import { Shell } from './shell/Shell.tsx';
import { Toasts } from './ui/index.ts';

createRoot(document.getElementById('root') as HTMLElement).render(
  <QueryClientProvider client={queryClient}>
    <Shell />
    <Toasts />
  </QueryClientProvider>,
);
