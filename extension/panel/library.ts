import { followBrowser } from './library/store.ts';
import { applyTheme } from './library/theme.ts';

applyTheme();
// The browser gathers the tabs and the library while React is still loading.
if (chrome.bookmarks) followBrowser();
await import('./library/main.tsx');
