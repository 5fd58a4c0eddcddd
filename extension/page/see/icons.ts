const ICON =
  /(?:^|[\s#])(?:fa|bi|mdi|ti|ri|pi|ph|lucide|octicon|glyphicon|icon)-(?!solid|filled|inline|regular|light|fw|lg|md|sm|\dx|btn|button|only)([a-z][a-z-]{1,24})|\b([A-Z][A-Za-z]{1,24})Icon\b/;

/** What a class says of the icon in an element, which may be the only clue to its meaning. */
export function iconOf(element: Element): string | undefined {
  const parts = [element, ...element.querySelectorAll('i,span,svg,use')]
    .slice(0, 6)
    .filter((part) => part.checkVisibility());
  const clues = parts.flatMap((part) => ['class', 'data-testid', 'href'].map((name) => part.getAttribute(name)));
  const [, dashed, joined] = ICON.exec(clues.join(' ')) ?? [];
  return dashed ?? joined;
}
