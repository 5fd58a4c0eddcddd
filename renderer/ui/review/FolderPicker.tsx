import './review.css';
import { Folder, FolderPlus, Library } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import * as Aria from 'react-aria-components';
import { plain } from '../../../shared/console/plain.ts';
import { pathKey } from '../../../shared/library/tree.ts';
import { Dialog } from '../index.ts';

const MAX_SHOWN = 100;

interface FolderPickerProps {
  title: string;
  folders: string[][];
  /** The path may be a new one. It is empty for the library's top level. */
  onPick: (path: string[]) => void;
  onClose: () => void;
}

function choicesFor(folders: string[][], typed: string): { path: string[]; isNew?: boolean }[] {
  const names = typed.split('/').flatMap((name) => name.trim() || []);
  const words = names.flatMap((name) => name.toLowerCase().split(/\s+/));
  const distinct = [...new Map(folders.map((path) => [pathKey(path), path])).values()];
  const isExact = (path: string[]): boolean => path.join('/').toLowerCase() === names.join('/').toLowerCase();
  const matching = distinct
    .filter((path) => words.every((word) => path.join('/').toLowerCase().includes(word)))
    .sort((a, b) => Number(isExact(b)) - Number(isExact(a)))
    .slice(0, MAX_SHOWN)
    .map((path) => ({ path }));
  if (names.length === 0) return [...matching, { path: [] }];
  return distinct.some(isExact) ? matching : [...matching, { path: names, isNew: true }];
}

/** Type part of a path, then arrows and Enter. A path that does not exist yet is offered as a new folder. */
export function FolderPicker({ title, folders, onPick, onClose }: FolderPickerProps): ReactNode {
  const [typed, setTyped] = useState('');
  const choices = choicesFor(folders, typed);
  const pick = (path: string[]): void => {
    onClose();
    onPick(path);
  };
  return (
    <Dialog title={plain(title)} onClose={onClose}>
      <Aria.Autocomplete inputValue={typed} onInputChange={setTyped}>
        {/* oxlint-disable-next-line jsx-a11y/no-autofocus -- the dialog exists to be typed into */}
        <Aria.TextField autoFocus aria-label="Folder" maxLength={300}>
          <Aria.Input className="input" placeholder="Find a folder, or type New/Path" />
        </Aria.TextField>
        <Aria.Menu aria-label="Folders" className="picker-list">
          {choices.map(({ path, isNew }) => {
            const name = plain(path.join(' / '));
            const Icon = isNew ? FolderPlus : path.length > 0 ? Folder : Library;
            const label = isNew ? `Create ${name}` : name || 'Top level';
            return (
              <Aria.MenuItem
                key={pathKey(path)}
                id={pathKey(path)}
                textValue={label}
                className="option"
                onAction={() => pick(path)}
              >
                <Icon className="muted" />
                <span className="grow truncate">{label}</span>
              </Aria.MenuItem>
            );
          })}
        </Aria.Menu>
      </Aria.Autocomplete>
    </Dialog>
  );
}
