export const VERSION = '0.1.0';

/** How macOS and Windows know the app. */
export const APP_ID = 'app.pillion.desktop';
