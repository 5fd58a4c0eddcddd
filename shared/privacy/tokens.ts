const SHAPES = [
  /eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/, // JSON Web Token
  /(?:pln_|gh[pousr]_|github_pat_|glpat-|npm_|hf_|pypi-|shpat_|dop_v1_)[\w-]{20,}/,
  /(?:sk-|[sr]k_(?:live|test)_|whsec_)(?=[\w-]{0,40}[A-Z\d])[\w-]{20,}/,
  /(?:xox[a-z]-|tskey-)[\w-]{10,}/,
  /(?:AKIA|ASIA)[A-Z\d]{16}/,
  /(?:AIza|ya29\.)[\w-]{30,}/,
];

/** Credentials that announce themselves by their prefix. */
export const KNOWN_TOKEN = new RegExp(`(?<![\\w-])(?:${SHAPES.map(({ source }) => source).join('|')})`, 'g');
