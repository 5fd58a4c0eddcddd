import { useEffect, useRef, useState } from 'react';
import type { AuditFilter, AuditRow } from '../../../shared/console/audit.ts';
import { call, onChange } from '../../hub/index.ts';

const PAGE = 200;
const CATCH_UP = 1000;

/** A console left open on a busy hub must not grow. Rows that fall off the end come back by scrolling. */
const KEPT = 5000;

interface Feed {
  rows?: AuditRow[];
  error?: unknown;
}

export interface AuditFeed extends Feed {
  loadOlder: () => void;
  retry: () => void;
}

/** The matching rows, newest first and without gaps: new ones arrive by themselves, older ones on request. */
export function useAuditRows(filter: AuditFilter): AuditFeed {
  const [feed, setFeed] = useState<Feed>({});
  const want = useRef<(end: 'newer' | 'older') => void>(undefined);
  const filterKey = JSON.stringify(filter);

  useEffect(() => {
    const query = JSON.parse(filterKey) as AuditFilter;
    const wanted = new Set<'newer' | 'older'>();
    let rows: AuditRow[] = [];
    let exhausted = false;
    let loading = false;
    let current = true;

    async function loadNewer(): Promise<void> {
      const limit = rows[0] ? CATCH_UP : PAGE;
      const newer = await call('audit_query', { ...query, after: rows[0]?.id, limit });
      // A full page may not reach back to the rows that we hold.
      const joined = newer.length === limit ? newer : [...newer, ...rows];
      const kept = joined.slice(0, Math.max(KEPT, rows.length));
      exhausted = newer.length < limit && kept.length === joined.length && (exhausted || rows.length === 0);
      if (newer.length > 0) rows = kept;
    }

    async function loadOlder(): Promise<void> {
      const older = await call('audit_query', { ...query, before: rows.at(-1)?.id, limit: PAGE });
      exhausted = older.length < PAGE;
      rows = [...rows, ...older];
    }

    async function load(end: 'newer' | 'older'): Promise<void> {
      if (end === 'older' && exhausted) return;
      wanted.add(end);
      if (loading) return;
      loading = true;
      try {
        // One request at a time, and one more for whatever was wanted meanwhile.
        for (const next of wanted) {
          if (!current) return;
          wanted.delete(next);
          await (next === 'newer' ? loadNewer() : loadOlder());
          const loaded = rows;
          if (current) setFeed((shown) => (shown.rows === loaded ? shown : { rows: loaded }));
        }
      } catch (error) {
        if (current) setFeed({ error });
      }
      loading = false;
    }

    want.current = (end) => void load(end);
    want.current('newer');
    const stopListening = onChange((topic) => topic === 'audit' && void load('newer'));
    return () => {
      current = false;
      stopListening();
    };
  }, [filterKey]);

  return { ...feed, loadOlder: () => want.current?.('older'), retry: () => want.current?.('newer') };
}
