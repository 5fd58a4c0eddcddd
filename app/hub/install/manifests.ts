export type Manifest = Record<string, unknown> & { permissions: string[]; optional_permissions?: string[] };

/** Edge on Android has none of these, or has them in some versions only. */
const NOT_ON_ANDROID = {
  permissions: ['debugger', 'tabGroups', 'bookmarks', 'sidePanel', 'contextMenus'],
  keys: ['side_panel', 'options_page', 'options_ui'],
};

export function forAndroid(manifest: Manifest): Manifest {
  const isThere = (permission: string): boolean => !NOT_ON_ANDROID.permissions.includes(permission);
  return {
    ...Object.fromEntries(Object.entries(manifest).filter(([key]) => !NOT_ON_ANDROID.keys.includes(key))),
    permissions: manifest.permissions.filter(isThere),
    optional_permissions: manifest.optional_permissions?.filter(isThere),
  };
}
