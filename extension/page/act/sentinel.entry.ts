import { sentinel } from './sentinel.ts';

sentinel();
