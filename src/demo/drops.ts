import { element } from './element.js';

const SHOWN_FOR = 20_000;

/** Hands on a file that is dropped anywhere on the page, and marks `target` while one is dragged over it. */
export function acceptDrops(target: HTMLElement, onFile: (file: File) => void, signal: AbortSignal): void {
  const onDrag = (event: DragEvent): void => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    target.classList.toggle('dropping', event.type === 'dragover');
    const [file] = event.dataTransfer.files;
    if (event.type === 'drop' && file) onFile(file);
  };
  for (const type of ['dragover', 'dragleave', 'drop'] as const)
    addEventListener(type, onDrag, { signal, capture: true });
}

/** Says where a model goes, with a link. */
export function studioHint(): (string | Node)[] {
  return ['Drop models, clips and controllers on the ', element('a', { href: '#studio' }, 'Studio'), '.'];
}

/** For a view that opens no files. Left to itself, the browser would leave the page for one that is dropped. */
export function declineDrops(root: HTMLElement, signal: AbortSignal): void {
  const notice = element('p', { class: 'chip drop-notice', role: 'status' });
  let fade: number | undefined;
  const decline = (): void => {
    notice.replaceChildren('This view opens no files. ', ...studioHint());
    root.append(notice);
    clearTimeout(fade);
    fade = window.setTimeout(() => notice.remove(), SHOWN_FOR);
  };
  acceptDrops(root, decline, signal);
}
