declare module 'crx3/lib/crx3stream.js' {
  /** Takes a zip's bytes, and writes them to `path` as a CRX3 that is signed with the RSA key in the PEM file. */
  export default function createCrxStream(path: string, options: { keyPath: string }): import('node:fs').WriteStream;
}
