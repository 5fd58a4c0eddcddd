const SOURCE = '^(app|extension|renderer|shared|build|e2e)/';
const TEST = '\\.test\\.tsx?$';

/** A folder may import itself and the folders listed. docs/architecture.md explains the layers. */
const layer = (folder, ...allowed) => ({
  name: `layer-${folder.replaceAll('/', '-')}`,
  severity: 'error',
  from: { path: `^${folder}/`, pathNot: TEST },
  to: { path: SOURCE, pathNot: `^(${[folder, ...allowed].join('|')})/` },
});

module.exports = {
  forbidden: [
    { name: 'no-cycles', severity: 'error', from: {}, to: { circular: true } },
    layer('shared'),
    layer('app/hub', 'shared'),
    layer('app/agents', 'app/hub', 'shared'),
    layer('app/tailnet', 'shared'),
    layer('app/connect', 'app/hub', 'app/control', 'shared'),
    layer('app/service', 'app/connect', 'shared'),
    layer('app/cli', 'app', 'shared'),
    layer('app/desktop', 'app', 'shared'),
    layer('renderer', 'shared'),
    layer('extension/background', 'shared'),
    layer('extension/page', 'shared'),
    layer('extension/panel', 'shared', 'renderer/ui'),
    {
      name: 'electron-only-in-desktop',
      severity: 'error',
      from: { pathNot: '^app/desktop/' },
      to: { path: '^node_modules/electron/|^electron$' },
    },
    {
      name: 'node-only-in-app',
      severity: 'error',
      from: { path: '^(shared|renderer|extension)/', pathNot: TEST },
      to: { dependencyTypes: ['core'] },
    },
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    preserveSymlinks: true,
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'node', 'default'] },
  },
};
