/** Stands for a secret of any length. */
export const MASK = '••••••';

type SecretKind = 'password' | 'new-password' | 'payment' | 'code';

interface Field {
  type: string;
  autocomplete: string;
  name: string;
  id: string;
  label: string;
  placeholder: string;
}

const HOLDS_NO_TEXT = /^(?:checkbox|radio|button|submit|reset|image|file|range|color)$/;
const PAYMENT =
  /\b(?:cc ?(?:num\w*|no|exp\w*|csc)|(?:credit|debit) ?card|card ?(?:num\w*|no|code|exp\w*|verification)|cv[vc]|csc|iban|(?:bank account|routing) ?(?:number|no)|(?:kredit)?karten ?(?:nummer|prufnummer)|prufziffer|cryptogramme|numero d[eo] (?:la )?(?:carte|tarjeta|cartao))\b|カード番号|セキュリティコード|卡号|卡號|安全码|安全碼/;
const CODE =
  /\b(?:[th]?otp|2 ?fa|mfa|pin(?! ?code)|m?tan|ssn|social security|one time (?:code|pass\w*)|code (?:that )?(?:we |was )?(?:sent|texted)|(?:verification|security|auth\w*|sms|recovery|backup|login|access|digit|factor) ?codes?|(?:bestatigungs|sicherheits|einmal|verifizierungs)code|cod(?:e|igo) de (?:verifica\w+|securite|segur\w+|recupera\w+))\b|認証コード|確認コード|ワンタイム|暗証番号|验证码|驗證碼|动态码/;
const PASSWORD =
  /pass(?:word|wort|wd|phrase|code)|kennwort|contrasena|^pass ,|\b(?:pwd?|mot de passe|senha|palavra passe|secret|(?:api|private|secret|access) ?key|(?:api|access|auth|bearer) ?token|(?:seed|recovery) phrase|mnemonic)\b|パスワード|密码|密碼|密钥/;
const NEW =
  /\b(?:new|confirm|repeat|retype|again|choose|create|neu|wiederhol|bestatig|nouveau|nuev|nova|repet)|新|確認|确认/;

/** Whether a field holds a secret. It also reads names, as a "show password" toggle changes the type. */
export function secretKind(field: Field): SecretKind | undefined {
  const type = field.type.toLowerCase();
  if (HOLDS_NO_TEXT.test(type)) return undefined;
  const autocomplete = field.autocomplete.toLowerCase();
  if (/\bcc-(?:number|csc|exp)/.test(autocomplete)) return 'payment';
  if (autocomplete.includes('one-time-code')) return 'code';
  if (autocomplete.includes('current-password')) return 'password';
  const words = [field.name, field.id, field.label, field.placeholder]
    .join(' , ')
    .replace(/([a-z])([A-Z\d])/g, '$1 $2')
    .normalize('NFKD')
    .replace(/[\u0300-\u036f\p{Cf}]/gu, '')
    .normalize('NFC')
    .replace(/[\s_-]+/g, ' ')
    .toLowerCase();
  if (autocomplete.includes('new-password')) return 'new-password';
  if (type === 'search' || type === 'email') return undefined;
  if (PAYMENT.test(words)) return 'payment';
  if (CODE.test(words)) return 'code';
  if (type !== 'password' && !PASSWORD.test(words)) return undefined;
  return NEW.test(words) ? 'new-password' : 'password';
}
