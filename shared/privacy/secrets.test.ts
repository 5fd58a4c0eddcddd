import { expect, test } from 'vitest';
import { secretKind } from './secrets.ts';

const kindOf = (field) =>
  secretKind({ type: 'text', autocomplete: '', name: '', id: '', label: '', placeholder: '', ...field });

test.each([
  ['password', ['Password', 'Passwort', 'Mot de passe', 'Contraseña', 'Senha', 'パスワード', '密码', 'API key']],
  ['new-password', ['Confirm password', 'Neues Passwort', '新しいパスワード']],
  ['payment', ['Card number', 'CVC', 'Kartennummer', 'Numéro de carte', 'Número do cartão', 'カード番号', '银行卡号']],
  [
    'code',
    [
      '6-digit code',
      'Enter the code we sent',
      'Bestätigungscode',
      'Código de verificación',
      '認証コード',
      '验证码',
      'PIN',
    ],
  ],
  [
    undefined,
    ['Promo code', 'ZIP code', 'PIN code of your town', 'Passport country', 'Passengers', 'Name on card', 'Shipping'],
  ],
])('labels of kind %s', (kind, labels) => {
  expect(labels.filter((label) => kindOf({ label }) !== kind)).toEqual([]);
});

test('reads the type, autocomplete and identifiers', () => {
  expect(kindOf({ type: 'password' })).toBe('password');
  expect(kindOf({ type: 'password', autocomplete: 'new-password' })).toBe('new-password');
  expect(kindOf({ autocomplete: 'billing cc-number' })).toBe('payment');
  expect(kindOf({ autocomplete: 'one-time-code' })).toBe('code');
  expect(kindOf({ name: 'user[password]' })).toBe('password');
  expect(kindOf({ name: 'pass' })).toBe('password');
  expect(kindOf({ id: 'cardNumber' })).toBe('payment');
  expect(kindOf({ name: 'otp_1' })).toBe('code');
  expect(kindOf({ name: 'otp2' })).toBe('code');
  expect(kindOf({ type: 'checkbox', label: 'Show password' })).toBeUndefined();
});
