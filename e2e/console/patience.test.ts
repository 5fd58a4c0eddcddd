import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { startShop } from './shop.ts';

test(
  'on the real clock, an approval after 70 s still delivers, and a card that has expired buys nothing',
  { timeout: 240_000 },
  async () => {
    const shop = await startShop();
    onTestFinished(() => shop.close());
    const { desktop } = shop;
    const cards = desktop.page.getByRole('article');
    await desktop.goTo('Approvals');

    const patient = await shop.order();
    await cards.waitFor();
    const longerThanAnyClientWaits = sleep(70_000);
    await desktop.call('settings_update', { approvalMinutes: 1 });
    const hasty = await shop.order('Red teapot');
    expect((await patient.first).text).toMatch(/needs_approval t_/);
    expect((await hasty.outcome()).text).toMatch(/^approval_expired/);
    await expect.poll(() => cards.count()).toBe(1);

    await longerThanAnyClientWaits;
    expect(patient.orders()).toBe(0);
    await desktop.button('Approve').click();
    expect((await patient.outcome()).text).toContain('Thank you');
    expect([patient.orders(), hasty.orders()]).toEqual([1, 0]);
  },
);
