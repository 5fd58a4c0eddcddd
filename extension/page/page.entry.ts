import { actOps } from './act/ops.ts';
import { captureOps } from './capture/ops.ts';
import { coreOps } from './core/ops.ts';
import { serve } from './core/serve.ts';
import { seeOps } from './see/ops.ts';

serve({ ...coreOps, ...seeOps, ...actOps, ...captureOps });
