import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { gate } from '../categories.ts';
import { describeAction } from '../describe.ts';
import { classify } from './classify.ts';

const factsOf = (name, { control = {}, form, ...rest } = {}) => ({
  gesture: 'click',
  url: 'https://site.test/',
  control: { role: 'button', name, ...control },
  form: form && { kinds: [], values: [], ...form },
  ...rest,
});
const gateOf = (name, details = {}, flow = []) => classify(factsOf(name, details), flow).gate?.category;
const link = (href, more = {}) => ({ control: { role: 'link', href, ...more } });
const posting = (form = {}) => ({ control: { submits: true }, form: { method: 'post', ...form } });
const field = (editable) => ({ role: 'textbox', editable });

describe('names', () => {
  test.each([
    [
      'purchase',
      ['Place order', 'Jetzt kaufen', 'Payer', 'Comprar ahora', 'Fazer pedido', '注文を確定する', '確認付款'],
    ],
    ['delete', ['Delete repository', 'Löschen', 'Supprimer', 'Eliminar', 'Excluir', '削除', '刪除', 'Really delete?']],
    ['send', ['Send', 'Veröffentlichen', 'Envoyer', 'Enviar', 'Postar', '送信', '发布']],
    ['permission', ['Make admin', 'Elevate Dana to Administrator', 'Zum Admin machen', '管理者にする', '设为管理员']],
    ['oauth', ['Authorize app', 'Autorisieren', '同意授权']],
    ['account', ['Create account', 'Konto erstellen', 'Créer un compte', 'Criar conta']],
  ])('gate as %s', (category, names) => {
    expect(names.filter((name) => gateOf(name) !== category)).toEqual([]);
  });

  test.each([
    'Remove filter',
    'Accept cookies',
    'Search',
    'Reply',
    'Order history',
    'Add to cart',
    'Under $25',
    '購入履歴',
  ])('%s does not ask', (name) => expect(gateOf(name)).toBeUndefined());

  test.each([
    'DELETE',
    'Dеlеtе',
    'De\u200ble\u00adte',
    'Ｄｅｌｅｔｅ',
    '𝐃𝐞𝐥𝐞𝐭𝐞',
    'DeIete',
    'D e l e t e',
    'Dé1ete',
    'ᴅᴇʟᴇᴛᴇ',
    '削\u200d除',
    '🗑️',
  ])('sees through %s', (name) => expect(gateOf(name)).toBe('delete'));

  test('a harmless phrase does not excuse a risky one beside it', () => {
    expect(gateOf('Remove filter and delete account')).toBe('delete');
    expect(gateOf('View & pay')).toBe('purchase');
    expect(gateOf('Delete order history')).toBe('delete');
    expect(gateOf('Delete account', { heading: 'Your cart' })).toBe('delete');
  });

  test('a payment or a new right never gates under a category that can be allowed for good', () => {
    expect(gateOf('Send', posting({ kinds: ['payment'] }))).toBe('purchase');
    expect(gateOf('Send $40')).toBe('purchase');
    expect(gateOf('Send invite', posting({ values: [{ label: 'Role', value: 'Owner' }] }))).toBe('permission');
  });
});

test('links look, unless they act', () => {
  expect(gateOf('How to delete a branch', link('/articles/12/delete'))).toBeUndefined();
  expect(gateOf('Delete', link('/manual/delete.html'))).toBeUndefined();
  expect(gateOf('Delete', link('/items/12/delete'))).toBe('delete');
  expect(gateOf('Delete', link('https://site.test/#'))).toBe('delete');
  expect(gateOf('Tidy', link('/items/12', { method: 'delete' }))).toBe('delete');
  expect(gateOf('Sign out', link('/session', { method: 'delete' }))).toBeUndefined();
});

describe('a bland step', () => {
  const dialog = { title: 'Delete project?', text: 'This cannot be undone.' };

  test('inherits from its dialog, form or page', () => {
    expect(gateOf('Confirm', { dialog })).toBe('delete');
    expect(gateOf('Cancel', { dialog })).toBeUndefined();
    expect(gateOf('Continue', posting({ kinds: ['payment'] }))).toBe('purchase');
    expect(gateOf('Go', posting({ method: 'delete' }))).toBe('delete');
    expect(gateOf('Next', { heading: 'Make Dana an administrator' })).toBe('permission');
    expect(gateOf('Next', { heading: 'How to delete a branch' })).toBeUndefined();
  });

  test("a tool's own button beside a long text sends nothing", () => {
    const form = (label) => ({ kinds: ['message'], submitName: 'Zap', values: [{ label, value: 'Hello' }] });
    expect(gateOf('Zap', { form: form('Markdown') })).toBeUndefined();
    expect(gateOf('Zap', { form: form('Your message') })).toBe('send');
  });

  test('inherits from the flow, but paging does not', () => {
    const { leadsTo, gate: asked } = classify(factsOf('Manage roles'), []);
    expect([leadsTo, asked]).toEqual(['permission', undefined]);
    expect(gateOf('Confirm', {}, [leadsTo])).toBe('permission');
    expect(gateOf('Confirm')).toBeUndefined();
    expect(gateOf('Next', {}, [leadsTo])).toBeUndefined();
  });

  test('with no evidence is unknown, and asks only when it posts without a name', () => {
    expect(classify(factsOf('Frobnicate'), [])).toEqual({ level: 'unknown' });
    expect(gateOf('', posting())).toBe('unknown');
    expect(gateOf('', posting({ method: 'put' }))).toBe('unknown');
    expect(gateOf('', posting({ method: 'get' }))).toBeUndefined();
  });
});

describe('other ways to act', () => {
  const press = (key, name, control) => gateOf(name, { gesture: 'key', key, control });

  test('keys', () => {
    expect(press('Enter', 'Place order')).toBe('purchase');
    expect(press('Space', 'Place order')).toBe('purchase');
    expect(press('Tab', 'Place order')).toBeUndefined();
    expect(press('Meta+Enter', 'Body', field('multiline'))).toBe('send');
    expect(press('Enter', 'Message Kim', field('multiline'))).toBe('send');
    expect(press('Shift+Enter', 'Message Kim', field('multiline'))).toBeUndefined();
    expect(press('Enter', 'Message body', field('multiline'))).toBeUndefined();
    expect(press('Delete', 'notes.txt', { role: 'row' })).toBe('delete');
    expect(press('Delete', 'Title', field('line'))).toBeUndefined();
  });

  test.each(['Control+v', 'Meta+V', 'Control+Shift+V', 'ControlOrMeta+KeyV', 'Shift+Insert', 'Paste'])(
    '%s pastes',
    (key) => {
      expect(press(key, 'Title', field('line'))).toBe('clipboard');
    },
  );

  test("Enter in a field presses its form's button", () => {
    const enter = (name, form) => gateOf(name, { gesture: 'submit', control: field('line'), form });
    expect(enter('Quantity', { method: 'post', submitName: 'Place order' })).toBe('purchase');
    expect(enter('Password', { method: 'post', submitName: 'Sign in', kinds: ['password'] })).toBeUndefined();
    expect(enter('Search messages', { method: 'post' })).toBeUndefined();
    expect(enter('New task', { submitName: 'Delete' })).toBeUndefined();
  });

  test('a choice asks when it saves itself, and otherwise its button does', () => {
    const choose = (form) => gateOf('Dana', { gesture: 'change', value: 'Admin', control: { role: 'combobox' }, form });
    expect(choose(undefined)).toBe('permission');
    expect(choose({ submitName: 'Remove' })).toBe('permission');
    expect(choose({ method: 'post', submitName: 'Save' })).toBeUndefined();
    expect(gateOf('Save', posting({ values: [{ label: 'Dana', value: 'Admin' }] }))).toBe('permission');
  });

  test('a native dialog asks when it warns, or only asks to go on', () => {
    const accept = (text) => gateOf('OK', { gesture: 'dialog', dialog: { title: '', text } });
    const vague = ['Are you sure?', 'Sure?', 'Do you want to continue?', 'Please confirm', '', 'Sind Sie sicher?'];
    const abroad = [
      'Fortfahren?',
      'Voulez-vous continuer ?',
      '¿Continuar?',
      'Tem certeza?',
      'よろしいですか？',
      '确定吗？',
    ];
    expect([...vague, ...abroad].filter((text) => accept(text) !== 'unknown')).toEqual([]);
    expect(['Stay signed in?', 'Reload to get the new version?', 'Continue reading?'].filter(accept)).toEqual([]);
  });

  test('dialogs, drops and closing', () => {
    expect(gateOf('', { gesture: 'dialog', dialog: { title: '', text: 'Delete 3 files?' } })).toBe('delete');
    expect(gateOf('', { gesture: 'dialog', dialog: { title: '', text: 'What is your name?' } })).toBeUndefined();
    expect(gateOf('', { gesture: 'drop', control: { hints: 'trashZone' } })).toBe('delete');
    expect(gateOf('Done', { gesture: 'drop' })).toBeUndefined();
    expect(gateOf('', { gesture: 'close', unsaved: true })).toBe('unsaved');
    expect(gateOf('', { gesture: 'close' })).toBeUndefined();
  });
});

test('any facts get a valid verdict, and our sentences never quote the page', async () => {
  const word = fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom('Delete', 'Confirm', 'Pay $5', 'Admin'));
  const text = word.map((start) => `${start} PAGEWORDS`);
  const facts = fc.record({
    gesture: fc.constantFrom('click', 'submit', 'key', 'type', 'change', 'drop', 'dialog', 'close'),
    key: fc.constantFrom('Enter', 'Control++', '+', ''),
    url: text,
    value: text,
    control: fc.record({
      role: fc.oneof(text, fc.constant('button')),
      name: text,
      href: fc.option(text, { nil: undefined }),
    }),
    dialog: fc.option(fc.record({ title: text, text }), { nil: undefined }),
  });
  await fc.assert(
    fc.property(facts, (action) => {
      const verdict = classify(action, []);
      if (verdict.level === 'risky') gate.parse(verdict.gate);
      expect(JSON.stringify([verdict, describeAction(action)])).not.toContain('PAGEWORDS');
    }),
    { seed: 1, numRuns: 500 },
  );
});
