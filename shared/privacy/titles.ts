const bare = (text: string): string => text.replace(/^https?:\/\//, '').replace(/^www\./, '');

/** The browser gives a page with no title its address as one, tokens and all, in a form that redaction would miss. */
export function ownTitle(title: string, url: string): string {
  const [shown, address] = [bare(title), bare(url)];
  const [host = ''] = address.split(/[/?#]/, 1);
  return shown === address || (host !== '' && shown.startsWith(host) && /^([/?#]|$)/.test(shown.slice(host.length)))
    ? ''
    : title;
}
