/** The page's style rules that can tell two elements apart although their tags, classes and ancestors are the same. */
export interface Exceptions {
  /** Selectors by a class (`.name`) or tag that their subject must have, or by `*`. */
  selectors: Map<string, string[]>;
  ids: Set<string>;
  animated: Set<Element | null>;
}

/** The properties that a `Paint` depends on. */
const DECIDES_PAINT =
  /(?:^|; )(?:--|all|display|float|position|opacity|clip|filter|visibility|color|-webkit-text-fill|background|font(?:-size)?:|zoom|cursor|white-space|overflow|content-visibility|text-indent|transform|translate|scale|margin[^;]*:[^;]*(?:-|\d{4}))/;
const SAME_FOR_TWINS = /::?(?:before|after)\b|::[\w-]+|:(?:root|link|visited|any-link|is|where|not)\b|\\./g;

function subjectsOf(selectorList: string): string[] {
  if (/\\|#[\w-]*[^ -~]/.test(selectorList)) return ['*'];
  let flat = selectorList.replace(/"[^"]*"/g, '').replace(/\[[^\]]*\]/g, ':x');
  for (let before = ''; before !== flat;) [before, flat] = [flat, flat.replace(/\([^()]*\)/g, '')];
  return flat.split(',').flatMap((selector) => {
    const subject =
      selector
        .trim()
        .split(/[\s>+~]+/)
        .at(-1) ?? '';
    // An element whose id a rule names has no twins, and a pseudo-element is no element.
    if (/#|::/.test(subject)) return [];
    return /\.[^.:#]+/.exec(subject)?.[0] ?? /^[a-z][a-z\d]*(?=$|[:#])/.exec(subject)?.[0] ?? '*';
  });
}

function gather(rules: CSSRuleList, found: Exceptions, inContainer: boolean): boolean {
  for (let index = 0; index < rules.length; index++) {
    const rule = rules[index];
    if (rule instanceof CSSStyleRule) {
      const selector = rule.selectorText;
      if (rule.cssRules.length > 0) return false;
      if (selector.includes('#')) for (const [id] of selector.matchAll(/(?<=#)[\w-]+/g)) found.ids.add(id);
      const isOdd =
        inContainer || /[:[+~]/.test(selector.replace(SAME_FOR_TWINS, '')) || /#[\w-]*(?:\\|[^ -~])/.test(selector);
      if (!isOdd || !DECIDES_PAINT.test(rule.style.cssText)) continue;
      for (const subject of subjectsOf(selector)) {
        found.selectors
          .set(subject, found.selectors.get(subject) ?? [])
          .get(subject)
          ?.push(selector);
      }
    } else if (rule instanceof CSSImportRule) {
      if (rule.styleSheet && !gather(rule.styleSheet.cssRules, found, inContainer)) return false;
    } else if (rule instanceof CSSScopeRule || rule instanceof CSSNamespaceRule) return false;
    else if (
      rule instanceof CSSGroupingRule &&
      !gather(rule.cssRules, found, inContainer || rule instanceof CSSContainerRule)
    ) {
      return false;
    }
  }
  return true;
}

function ruleLists(): CSSRuleList[] {
  return [...document.styleSheets, ...document.adoptedStyleSheets].map((sheet) => sheet.cssRules);
}

/** Infinite when a sheet from another origin keeps its rules to itself. */
export function ruleCount(): number {
  try {
    return ruleLists().reduce((sum, rules) => sum + rules.length, 0);
  } catch {
    return Infinity;
  }
}

/** Undefined when the rules cannot all be read or understood. */
export function findExceptions(): Exceptions | undefined {
  // Without a doctype, classes and ids match in either case.
  const ignoresCase = document.compatMode === 'BackCompat';
  const animated = new Set(document.getAnimations().map(({ effect }) => (effect as KeyframeEffect).target));
  const found: Exceptions = { selectors: new Map(), ids: new Set(), animated };
  try {
    return !ignoresCase && ruleLists().every((rules) => gather(rules, found, false)) ? found : undefined;
  } catch {
    return undefined;
  }
}
