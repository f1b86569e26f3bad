/** Hands the user a file. Nothing leaves the browser. */
export function download(name: string, contents: BlobPart, type: string): void {
  const url = URL.createObjectURL(new Blob([contents], { type }));
  Object.assign(document.createElement('a'), { href: url, download: name }).click();
  // Safari reads the blob after the click has returned.
  setTimeout(() => URL.revokeObjectURL(url), 10_000);
}
