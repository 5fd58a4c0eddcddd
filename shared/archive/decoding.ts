const BY_MARK: Record<string, string> = { '255,254': 'utf-16le', '254,255': 'utf-16be', '239,187': 'utf-8' };

/** The encoding that a response declares: in its header, or else at the top of its markup. */
export function declaredEncoding(contentType: string, bytes: Uint8Array): string | undefined {
  const top = /html|xml/i.test(contentType) ? new TextDecoder('latin1').decode(bytes.subarray(0, 1024)) : '';
  const inMarkup = /<(?:meta[^>]+charset|\?xml[^>]+encoding)=["']?([\w-]+)/i.exec(top);
  return (/charset=["']?([\w-]+)/i.exec(contentType) ?? inMarkup)?.[1];
}

/** A byte order mark outranks `declared`. Spreadsheets and Windows tools still save UTF-16 and Windows-1252. */
export function decodeText(bytes: Uint8Array, declared?: string): string {
  const named = BY_MARK[bytes.subarray(0, 2).join()] ?? declared;
  try {
    return new TextDecoder(named, { fatal: named === undefined }).decode(bytes);
  } catch {
    // Either the name is of no encoding, or the bytes are not UTF-8.
    return named === undefined ? new TextDecoder('windows-1252').decode(bytes) : decodeText(bytes);
  }
}
