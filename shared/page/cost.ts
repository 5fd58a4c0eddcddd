/** Letter pairs that tokenizers merge. Text made of other pairs is random or foreign, and costs far more. */
const COMMON_PAIRS =
  'ab ac ad ag ai al am an ap ar as at au av ay ba be bi bj bl bo bu by ca ce ch ci ck cl co cr ct cu da de di do ds du ea ec ed ee ef el em en ep eq er es et ev ew ex ey fa fe ff fi fo fr fu ge gh gi gr gs gu ha he hi ho ht ia ib ic id ie if ig il im in io ir is it iv je ke ki la ld le li ll lo ls lt lu ly ma mb me mi mm mo mp mu na nc nd ne ng ni nk no ns nt nu ny ob oc od of ol om on oo op or os ot ou ov ow ox pa pe pi pl po pp pr pt pu qu ra rc rd re rg ri rm rn ro rr rs rt ru ry sa se sh si so sp ss st su ta te th ti to tr ts tt tu ty ua uc ue ul um un up ur us ut va ve vi wa we wh wi wo xt yp yt';

const common = new Uint8Array(32 * 32);
for (const pair of COMMON_PAIRS.split(' ')) common[(pair.charCodeAt(0) & 31) * 32 + (pair.charCodeAt(1) & 31)] = 1;

let everyday: Set<number> | undefined;

/** The Chinese, Japanese and Korean characters in daily use: the first level of each national standard. */
function everydayCharacters(): Set<number> {
  const levels = { gbk: 0xd7, 'euc-jp': 0xcf, 'euc-kr': 0xc8 };
  const characters = Object.entries(levels).flatMap(([encoding, lastRow]) => {
    const bytes = [];
    for (let row = 0xb0; row <= lastRow; row++) for (let cell = 0xa1; cell <= 0xfe; cell++) bytes.push(row, cell);
    return Array.from(new TextDecoder(encoding).decode(Uint8Array.from(bytes)), (letter) => letter.charCodeAt(0));
  });
  return new Set(characters);
}

function wideCost(code: number): number {
  if (code >= 0x410 && code <= 0x44f) return 0.95;
  if (code < 0x100 || (code >= 0x3b1 && code <= 0x3c9) || (code >= 0x5d0 && code <= 0x64a)) return 1.3;
  if (code < 0x800 || (code >= 0xd800 && code <= 0xdfff)) return 2;
  if (code >= 0x3000 && code <= 0x30ff) return 1.3;
  if ((code >= 0x900 && code <= 0xe7f) || (code >= 0x2010 && code <= 0x2026)) return 1.6;
  return code >= 0x4e00 && (everyday ??= everydayCharacters()).has(code) ? 1.9 : 3;
}

/** No text costs less than this for each character. */
export const LEAST_COST = 0.1;

/** An estimate of a text's o200k tokens that errs high, also for random letters and rare scripts. */
export function costOf(text: string): number {
  let cost = 0;
  let before = 10;
  let run = 0;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    const lower = code | 32;
    if (code > 127) cost += wideCost(code);
    else if (lower >= 97 && lower <= 122) {
      const inWord = before < 128 && (before | 32) >= 97 && (before | 32) <= 122 && !(code < 97 && before >= 97);
      run = inWord ? run + 1 : 0;
      if (!inWord) cost += 1;
      else if (!common[(before & 31) * 32 + (code & 31)]) cost += 0.72;
      else cost += code < 97 || run > 7 ? 0.45 : 0.2;
    } else if (code >= 48 && code <= 57) {
      run = before >= 48 && before <= 57 ? run + 1 : 0;
      cost += run % 3 > 0 ? LEAST_COST : before === 32 ? 2 : 1;
    } else if (code === 32) cost += before === 10 || text.charCodeAt(index + 1) > 127 ? 0.6 : LEAST_COST;
    else cost += 1;
    before = code;
  }
  return cost;
}
