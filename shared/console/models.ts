import { z } from 'zod';
import { operation } from '../operation.ts';

export const PROVIDERS = {
  anthropic: { label: 'Anthropic', address: 'https://api.anthropic.com/v1' },
  google: { label: 'Google', address: 'https://generativelanguage.googleapis.com/v1beta' },
  compatible: { label: 'OpenAI-compatible', address: '' },
} as const;
export type Provider = keyof typeof PROVIDERS;

const modelChoice = z.strictObject({
  provider: z.enum(Object.keys(PROVIDERS) as Provider[]),
  model: z.string().max(200),
  /** Empty for the provider's own address. */
  address: z.string().max(2000).default(''),
  /** Left out, the saved key is kept, as long as the address has not changed. */
  key: z.string().max(4000).optional(),
});
export type ModelChoice = z.output<typeof modelChoice>;

/** All that may be known of the chosen model outside the gateway. */
export interface ModelView {
  provider: Provider;
  model: string;
  address: string;
  /** Where text goes, for "Before sending". */
  host: string;
  key: 'none' | 'keyring' | 'file';
}

const none = z.strictObject({});

export const modelOperations = {
  model_get: operation<{ chosen?: ModelView }>()(none),
  model_save: operation<ModelView>()(modelChoice),
  model_remove: operation()(none),
  /** Lists the provider's models, which proves the address and the key and costs no tokens. */
  model_test: operation<{ models: string[] }>()(modelChoice),
};
