import { app, nativeTheme } from 'electron';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { preferences, type Preferences } from '../../shared/console/desktop.ts';

// Not in the hub's database: the window needs it first, also when that database will not open.
const themeFile = (): string => join(app.getPath('userData'), 'theme');

export function applySavedTheme(): void {
  if (!existsSync(themeFile())) return;
  nativeTheme.themeSource = preferences.shape.theme.catch('system').parse(readFileSync(themeFile(), 'utf8'));
}

export function saveTheme(theme: Preferences['theme']): void {
  writeFileSync(themeFile(), theme);
  nativeTheme.themeSource = theme;
}
