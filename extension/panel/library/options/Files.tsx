import { Download, Upload } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { FileTrigger } from 'react-aria-components';
import { Button, count, Notice, Section, type Tone } from '../../../../renderer/ui/index.ts';
import { plain } from '../../../../shared/console/plain.ts';
import { messageOf } from '../../../../shared/failure.ts';
import { backupOf, exportHtml, exportJson } from '../../../../shared/library/backup.ts';
import { readBackup, refuseIfTooLarge } from '../../../../shared/library/import.ts';
import type { Library } from '../../../../shared/library/tree.ts';
import { ask } from '../../worker.ts';

function download(text: string, extension: 'json' | 'html'): void {
  const link = document.createElement('a');
  link.href = URL.createObjectURL(new Blob([text], { type: extension === 'json' ? 'application/json' : 'text/html' }));
  link.download = `pillion-library-${new Date().toISOString().slice(0, 10)}.${extension}`;
  link.click();
  URL.revokeObjectURL(link.href);
}

async function importFile(file: File): Promise<string> {
  refuseIfTooLarge(file.size);
  const { backup, leftOut } = readBackup(new Uint8Array(await file.arrayBuffer()));
  const { created, skipped } = await ask('library_import', backup);
  return [
    `Added ${count(created, 'bookmark')}.`,
    skipped > 0 && `${count(skipped, 'was', 'were')} there already.`,
    leftOut > 0 && `Left out ${count(leftOut, 'that is no web page', 'that are no web pages')}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

export function Files({ library }: { library: Library }): ReactNode {
  const [result, setResult] = useState<{ tone: Tone; text: string } | 'importing'>();
  function onSelect(files: FileList | null): void {
    if (!files?.[0]) return;
    setResult('importing');
    importFile(files[0]).then(
      (text) => setResult({ tone: 'good', text }),
      (error: unknown) => setResult({ tone: 'bad', text: messageOf(error) }),
    );
  }
  return (
    <Section
      title="Import and export"
      description="A Tab Librarian backup, or a browser’s bookmarks HTML. Importing only adds."
    >
      <div className="inline wrap">
        <FileTrigger onSelect={onSelect}>
          <Button small icon={Upload} isPending={result === 'importing'}>
            Import
          </Button>
        </FileTrigger>
        <Button small icon={Download} onPress={() => download(exportJson(backupOf(library)), 'json')}>
          Export JSON
        </Button>
        <Button small icon={Download} onPress={() => download(exportHtml(backupOf(library)), 'html')}>
          Export HTML
        </Button>
      </div>
      {typeof result === 'object' && <Notice tone={result.tone}>{plain(result.text)}</Notice>}
    </Section>
  );
}
