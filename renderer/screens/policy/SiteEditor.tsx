import { Globe, X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { DenyCategoryView } from '../../../shared/console/views.ts';
import { run, useAction } from '../../hub/index.ts';
import {
  Button,
  count,
  Dialog,
  Empty,
  Form,
  IconButton,
  Notice,
  SearchField,
  TextField,
  VirtualList,
} from '../../ui/index.ts';

export function SiteEditor({ category, onClose }: { category: DenyCategoryView; onClose: () => void }): ReactNode {
  const { id, label, enabled, sites } = category;
  const [text, setText] = useState('');
  const [search, setSearch] = useState('');
  const add = useAction('denylist_update');
  const shown = sites.filter((site) => site.includes(search.trim().toLowerCase()));
  return (
    <Dialog wide title={label} onClose={onClose}>
      {!enabled && <Notice tone="warn">This category is off, so its sites are open to agents.</Notice>}
      <Form onSubmit={() => add.mutate({ category: id, add: text }, { onSuccess: () => setText('') })}>
        <TextField
          takesFocus
          label="Sites to hide"
          rows={2}
          placeholder="mybank.com, https://portal.example.org/login"
          hint="Paste names or links. A site covers its subdomains."
          value={text}
          onChange={setText}
          error={add.error?.message}
        />
        <div className="inline end">
          <Button type="submit" variant="primary" isDisabled={!text.trim()} isPending={add.isPending}>
            Add sites
          </Button>
        </div>
      </Form>
      <div className="card page" style={{ flex: 'none', height: 300 }}>
        <div className="row">
          <strong className="grow">{count(shown.length, 'site')}</strong>
          <SearchField label="Find a site" value={search} onChange={setSearch} />
        </div>
        {shown.length === 0 ? (
          <Empty icon={Globe} title={search ? 'No site matches' : 'No sites yet'} />
        ) : (
          <VirtualList label={`Sites in ${label}`} items={shown} keyOf={String} rowHeight={30}>
            {(site) => (
              <>
                <span className="grow truncate">{site}</span>
                <IconButton
                  small
                  icon={X}
                  label={`Stop hiding ${site}`}
                  onPress={() => run('denylist_update', { category: id, remove: site })}
                />
              </>
            )}
          </VirtualList>
        )}
      </div>
    </Dialog>
  );
}
