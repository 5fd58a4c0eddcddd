import { z } from 'zod';
import { LIMITS } from '../limits.ts';

// These recur in most tools, so the server's instructions explain them once and they carry no description.
export const tab = z.string().min(1).max(100);
export const device = z.string().min(1).max(100).optional();
export const target = z.string().min(1).max(2000);
export const cursor = z.string().max(200).optional();
export const url = z.string().min(1).max(32_000);
export const typedText = z.string().max(LIMITS.typedCharacters);

/** Accepted by every tool that has them, but left out of the tool list: the instructions name them once. */
export const UNLISTED_PARAMETERS = ['wake', 'trusted', 'idempotencyKey'];

export const onTab = { tab, wake: z.boolean().optional() };
export const once = { idempotencyKey: z.string().min(1).max(200).optional() };
export const actionOnTab = { ...onTab, ...once, trusted: z.boolean().optional() };
