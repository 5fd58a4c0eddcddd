export { call, onChange, run } from './call.ts';
export { Loaded, LoadFailed } from './Loaded.tsx';
export { queryFor, useAction, useQuery } from './query.ts';
