import { afterAll } from 'vitest';
import { startDisplay } from './display.ts';

// Each test file gets a screen of its own, so that files can run side by side without covering each other's windows.
const display = await startDisplay();
process.env.DISPLAY = display.name;
afterAll(() => display.close());
