import { Failure } from '../failure.ts';
import { reconcile, urlKey, walk, type Library, type LibraryNode, type Placement, type Records } from './tree.ts';

/** The part of `chrome.bookmarks` that changes things. */
export interface BookmarkWriter {
  create(node: { parentId: string; index?: number; title: string; url?: string }): Promise<{ id: string }>;
  move(id: string, to: { parentId: string; index?: number }): Promise<unknown>;
  update(id: string, changed: { title: string }): Promise<unknown>;
  removeTree(id: string): Promise<unknown>;
}

export type Folder = LibraryNode & { children: LibraryNode[] };

const GONE = new Failure('not_in_library', 'That is no longer in the library, so nothing was changed.');

/** The library while it is being changed. Only its own nodes can be reached, so nothing outside it can change. */
export class Shelf {
  readonly root: Folder;
  readonly records: Records;
  readonly #writer: BookmarkWriter;
  readonly #nodes = new Map<string, LibraryNode>();
  readonly #parents = new Map<LibraryNode, Folder>();
  readonly #copies = new Map<string, LibraryNode[]>();

  /** `library` itself stays as it is. */
  constructor(library: Library, writer: BookmarkWriter) {
    const { tree, ...records } = structuredClone(library);
    this.root = tree as Folder;
    this.records = records;
    this.#writer = writer;
    this.#nodes.set(tree.id, tree);
    walk(tree, (node, parent) => this.#index(node, parent as Folder));
  }

  get library(): Library {
    return reconcile(this.root, this.records);
  }

  find(id: string): LibraryNode | undefined {
    return this.#nodes.get(id);
  }

  /** Anything but the root. */
  node(id: string): LibraryNode {
    const node = this.find(id);
    if (!node || node === this.root) throw GONE;
    return node;
  }

  parentOf(node: LibraryNode): Folder {
    const parent = this.#parents.get(node);
    if (!parent) throw GONE;
    return parent;
  }

  pathOf(node: LibraryNode): string[] {
    return node === this.root ? [] : [...this.pathOf(this.parentOf(node)), node.title];
  }

  holds(outer: LibraryNode, node: LibraryNode): boolean {
    return node === outer || (node !== this.root && this.holds(outer, this.parentOf(node)));
  }

  /** The bookmarks of one page. */
  copiesOf(url: string): LibraryNode[] {
    return this.#copies.get(urlKey(url)) ?? [];
  }

  findFolder(path: string[], from = this.root): Folder | undefined {
    const [name, ...rest] = path;
    if (name === undefined) return from;
    const wanted = name.trim().toLowerCase();
    const alike = from.children.filter(({ title, children }) => children && title.trim().toLowerCase() === wanted);
    const child = alike.find(({ title }) => title === name) ?? alike[0];
    return child && this.findFolder(rest, child as Folder);
  }

  /** A folder by its id, or by its path, which is created where it is missing. */
  async folder(where: string | string[], from = this.root): Promise<Folder> {
    if (typeof where === 'string') {
      const node = this.find(where);
      if (!node?.children) throw GONE;
      return node as Folder;
    }
    let folder = from;
    for (const title of where)
      folder = this.findFolder([title], folder) ?? ((await this.add(folder, { title })) as Folder);
    return folder;
  }

  async add(parent: Folder, { title, url }: { title: string; url?: string }, index?: number): Promise<LibraryNode> {
    const { id } = await this.#writer.create({ parentId: parent.id, index, title, url });
    const node = url === undefined ? { id, title, children: [] } : { id, title, url };
    parent.children.splice(index ?? parent.children.length, 0, node);
    this.#index(node, parent);
    return node;
  }

  async move(node: LibraryNode, parent: Folder, index?: number): Promise<void> {
    if (this.parentOf(node) === parent) return;
    if (this.holds(node, parent)) throw new Failure('folder_cycle', 'A folder cannot go into itself. Choose another.');
    await this.#writer.move(node.id, { parentId: parent.id, index });
    this.#detach(node);
    parent.children.splice(index ?? parent.children.length, 0, node);
    this.#parents.set(node, parent);
  }

  async rename(node: LibraryNode, title: string): Promise<void> {
    await this.#writer.update(node.id, { title });
    node.title = title;
  }

  async remove(node: LibraryNode): Promise<void> {
    await this.#writer.removeTree(node.id);
    this.#detach(node);
    this.#forget(node);
    walk(node, (inner) => this.#forget(inner));
  }

  /** Records who put a bookmark where it is. */
  place(node: LibraryNode, source: Placement['source'], placedAt = Date.now()): void {
    if (node.url === undefined) return;
    const folderId = this.parentOf(node).id;
    this.records.placements[urlKey(node.url)] = { bookmarkId: node.id, folderId, source, placedAt };
  }

  #index(node: LibraryNode, parent: Folder): void {
    this.#nodes.set(node.id, node);
    this.#parents.set(node, parent);
    if (node.url !== undefined) this.#copies.set(urlKey(node.url), [...this.copiesOf(node.url), node]);
  }

  #detach(node: LibraryNode): void {
    const { children } = this.parentOf(node);
    children.splice(children.indexOf(node), 1);
  }

  #forget(node: LibraryNode): void {
    this.#nodes.delete(node.id);
    this.#parents.delete(node);
    if (node.url === undefined) return;
    const others = this.copiesOf(node.url).filter((copy) => copy !== node);
    this.#copies.set(urlKey(node.url), others);
  }
}
