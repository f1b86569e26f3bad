import { FrameLoop } from 'framechart';
import { mountPanel, type Panel } from 'framechart/inspect';
import { button, element, setText } from '../element.js';
import { chosenFiles, type DroppedFile, droppedFiles } from '../../studio/files/dropped-files.js';
import { createSidebar } from './sidebar.js';
import { createViewport } from '../../studio/preview/viewport.js';
import { Workbench } from '../../studio/work/workbench.js';
import './studio.css';

/** Kept between visits, so that a trip to the Arena loses nothing. */
let kept: Workbench | undefined;

/** Files are opened one drop at a time, so that a slow one cannot overtake a later one. */
let queue: Promise<void> = Promise.resolve();

/** The Studio: a model and a controller of the user's own, running beside their live graph. */
export function mount(root: HTMLElement): () => void {
  kept ??= new Workbench();
  const bench = kept;

  const problems = element('div', { role: 'alert', 'data-testid': 'studio-problem' });
  const alert = element(
    'div',
    { class: 'studio-alert' },
    problems,
    button('Dismiss', () => report([])),
  );
  const report = (messages: string[]): void => {
    problems.replaceChildren(...messages.map((message) => element('p', {}, message)));
    alert.hidden = messages.length === 0;
  };
  report([]);

  const doing = element('span');
  const bar = element('progress');
  const busy = element('label', { class: 'chip studio-busy', role: 'status', hidden: '' }, doing, bar);
  const progress = (text: string, fraction?: number): void => {
    busy.hidden = false;
    setText(doing, `${text}…`);
    if (fraction === undefined) bar.removeAttribute('value');
    else bar.value = fraction;
  };
  const open = (files: Promise<DroppedFile[]> | DroppedFile[]): void => {
    const listed = Promise.resolve(files).catch((error: Error) => error);
    queue = queue.then(async () => {
      report([]);
      progress('Reading');
      const found = await listed;
      report(found instanceof Error ? [found.message] : await bench.open(found, progress));
      busy.hidden = true;
    });
  };

  const picker = element('input', { type: 'file', multiple: '', hidden: '' });
  picker.addEventListener('change', () => {
    if (picker.files?.length) open(chosenFiles(picker.files));
    picker.value = '';
  });
  const intake = element(
    'div',
    { class: 'studio-intake' },
    element(
      'p',
      {},
      'Drop a glTF or FBX model, a Unity .controller or JSON. ',
      element('span', { class: 'muted' }, 'Nothing is uploaded.'),
    ),
    button('Choose files', () => picker.click()),
    picker,
  );
  const sidebar = createSidebar(bench, intake, (action) => {
    try {
      action();
      report([]);
    } catch (error) {
      report([(error as Error).message]);
    }
  });

  const state = element('b', { 'data-testid': 'studio-state' });
  const lastEvent = element('span', { class: 'chip mono', 'data-testid': 'studio-event', hidden: '' });
  const hud = element('div', { class: 'studio-hud' }, element('span', { class: 'chip' }, state), lastEvent);
  const stage = element('div', { class: 'studio-stage' }, hud, busy, alert);
  const graph = element('div', { class: 'studio-graph' });
  const studio = element('div', { class: 'studio' }, sidebar.element, stage, graph);
  root.append(studio);
  const viewport = createViewport(stage);

  const loop = new FrameLoop({
    update: (deltaTime) => bench.fitting.animator.update(deltaTime),
    render: () => {
      setText(state, bench.fitting.animator.current(0)?.path.join(' / ') || 'No state');
      viewport?.render();
    },
  });
  let panel: Panel | undefined;
  const showEvent = ({ name, state }: { name: string; state: string }): void => {
    lastEvent.hidden = false;
    setText(lastEvent, `event ${name}, from ${state}`);
  };
  const refresh = (): void => {
    const { animator } = bench.fitting;
    viewport?.show(bench.work.character);
    sidebar.refresh();
    lastEvent.hidden = true;
    animator.addEventListener('event', showEvent);
    animator.update(0);
    if (panel) panel.setTarget(animator);
    else panel = mountPanel(graph, animator, { loop, theme: 'dark', labels: false });
  };
  bench.onChange = refresh;
  refresh();
  loop.start();

  const listening = new AbortController();
  // On the window, because a file that misses its target would make the browser leave the page.
  for (const type of ['dragover', 'dragleave', 'drop'] as const) {
    const handle = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      studio.classList.toggle('dragging', type === 'dragover');
      if (type === 'drop') open(droppedFiles(event.dataTransfer));
    };
    addEventListener(type, handle, { signal: listening.signal });
  }

  return () => {
    listening.abort();
    loop.stop();
    bench.onChange = undefined;
    panel?.unmount();
    // Starting afresh drops this view's listener, and puts the model back in its rest pose for the Arena to clone.
    bench.change({});
    viewport?.dispose();
  };
}
