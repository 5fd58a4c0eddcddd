import { coreOps } from './core/ops.ts';
import { serve } from './core/serve.ts';

serve({ ...coreOps });
