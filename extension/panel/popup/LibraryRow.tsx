import { Library } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button, Card, Row, toastError } from '../../../renderer/ui/index.ts';

/** Some browsers have no side panel, and some have the API for one that does nothing. Those get a tab. */
async function openLibrary(): Promise<void> {
  await Promise.try(() => chrome.sidePanel.open({ windowId: chrome.windows.WINDOW_ID_CURRENT })).catch(() =>
    chrome.tabs.create({ url: 'library.html' }),
  );
  window.close();
}

export function LibraryRow(): ReactNode {
  return (
    <Card>
      <Row icon={Library} tone="accent" title="Tab library" description="File, find and close your tabs.">
        <Button aria-label="Open the tab library" onPress={() => void openLibrary().catch(toastError)}>
          Open
        </Button>
      </Row>
    </Card>
  );
}
