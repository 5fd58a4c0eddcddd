import type { Site } from '../harness/site.ts';

/** A checkout whose server knows what was really ordered. */
export function openShop(site: Site) {
  site.route('/order', () => '<title>Thanks</title><h1>Order received</h1>');
  return {
    checkout: () =>
      site.page(
        `<title>Checkout</title><h1>Your basket</h1>
        <form method="post" action="/order">
          <p>Teapot: <b id="price">$20.00</b></p>
          <label>Ship to <input name="address" value="1 High Street"></label>
          <label>Card number <input name="card" autocomplete="cc-number" value="4111111111111111"></label>
          <button><span id="label">Place order</span></button>
        </form>`,
        'shop.test',
      ),
    orders: () => site.received('/order', 'POST').length,
  };
}
