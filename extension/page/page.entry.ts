import { actOps } from './act/ops.ts';
import { captureOps } from './capture/ops.ts';
import { coreOps } from './core/ops.ts';
import { watchPasswordToggles } from './core/secrets.ts';
import { serve } from './core/serve.ts';
import { seeOps } from './see/ops.ts';
import { watchRemovals } from './see/removals.ts';

serve({ ...coreOps, ...seeOps, ...actOps, ...captureOps }, () => {
  watchPasswordToggles();
  watchRemovals();
});
