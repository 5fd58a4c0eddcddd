import { followBrowser } from './library/store.ts';
import { applyTheme } from './library/theme.ts';

applyTheme();
// The browser gathers its tabs and bookmarks while React is still loading.
if (chrome.bookmarks) followBrowser();
await import('./library/main.tsx');
