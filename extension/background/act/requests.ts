export interface RequestStart {
  requestId: string;
  url: string;
  method: string;
  type: string;
  frameId: number;
  initiator?: string;
  timeStamp: number;
}

export interface RequestEnd {
  requestId: string;
  type?: string;
  timeStamp: number;
  statusCode?: number;
  error?: string;
}

/** Hears one tab's requests until the returned function is called. Other tabs' requests never wake the worker. */
export function tapRequests(
  tabId: number,
  start: (one: RequestStart) => void,
  end: (one: RequestEnd) => void,
): () => void {
  const filter = { tabId, urls: ['http://*/*', 'https://*/*'] };
  // The browser tells listeners apart by identity, so each tap needs its own.
  const onStart = (details: RequestStart): undefined => {
    start(details);
  };
  const onEnd = (details: RequestEnd): void => end(details);
  chrome.webRequest?.onBeforeRequest.addListener(onStart, filter);
  chrome.webRequest?.onCompleted.addListener(onEnd, filter);
  chrome.webRequest?.onErrorOccurred.addListener(onEnd, filter);
  return () => {
    chrome.webRequest?.onBeforeRequest.removeListener(onStart);
    chrome.webRequest?.onCompleted.removeListener(onEnd);
    chrome.webRequest?.onErrorOccurred.removeListener(onEnd);
  };
}
