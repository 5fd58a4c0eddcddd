import type { ReactNode } from 'react';
import Markdown, { type Components } from 'react-markdown';
import tables from 'remark-gfm';
import type { PageView } from '../../../shared/console/archive.ts';

const PLUGINS = [tables];

/** A link is only shown: a saved page must not be able to open anything. */
const COMPONENTS: Components = {
  a: ({ children, href }) => (
    <span className="saved-link" title={href}>
      {children}
    </span>
  ),
  img: ({ src, alt = '' }) => (src ? <img src={src} alt={alt} /> : alt && <span className="muted">[{alt}]</span>),
  // Wide content scrolls, and the keyboard must be able to get there.
  // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex
  pre: ({ children }) => <pre tabIndex={0}>{children}</pre>,
};

/** Markdown becomes elements of ours, so nothing of the page's can run. Pictures come only from the archive. */
export default function Reader({ text, images }: Pick<PageView, 'text' | 'images'>): ReactNode {
  const addressFor = (url: string, key: string): string =>
    key === 'src' ? (Object.hasOwn(images, url) && images[url]) || '' : url;
  return (
    <Markdown remarkPlugins={PLUGINS} components={COMPONENTS} urlTransform={addressFor}>
      {text}
    </Markdown>
  );
}
