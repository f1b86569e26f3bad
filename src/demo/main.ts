import { declineDrops } from './drops.js';
import { element } from './element.js';

interface ViewModule {
  mount(root: HTMLElement): () => void;
  /** Whether it handles dropped files itself. */
  readonly opensFiles?: boolean;
}

const VIEWS = [
  { name: 'arena', title: 'Arena', tagline: 'A fight in which every decision is a statechart' },
  { name: 'course', title: 'Course', tagline: 'A character in a physics world' },
  { name: 'compare', title: 'Compare', tagline: 'One character, written three ways' },
  { name: 'crowd', title: 'Crowd', tagline: 'Thousands of characters on one chart' },
  { name: 'studio', title: 'Studio', tagline: 'Your own model and Animator Controller' },
] as const;

const modules = import.meta.glob<ViewModule>('./*/view.ts');
const main = document.querySelector('#view') as HTMLElement;
const tagline = document.querySelector('#tagline') as HTMLElement;
const links = VIEWS.map(({ name, title }) => element('a', { href: `#${name}` }, title));
document.querySelector('#views')?.append(...links);

let shown: { name: string; listeners: AbortController; unmount?: () => void } | undefined;

async function route(): Promise<void> {
  const view = VIEWS.find(({ name }) => location.hash.toLowerCase() === `#${name}`) ?? VIEWS[0];
  if (shown?.name === view.name) return;
  const previous = shown;
  const current: typeof shown = { name: view.name, listeners: new AbortController() };
  shown = current;
  previous?.listeners.abort();
  try {
    previous?.unmount?.();
  } catch (error) {
    reportError(error);
  }

  for (const link of links) link.ariaCurrent = link.hash === `#${view.name}` ? 'page' : null;
  document.title = `${view.title} · framechart`;
  tagline.textContent = view.tagline;
  // Each view gets a root of its own, so no class or listener outlives it.
  const root = element('div', { class: 'view', 'data-view': view.name }, element('p', { class: 'notice' }, 'Loading…'));
  main.replaceChildren(root);

  try {
    const load = modules[`./${view.name}/view.ts`];
    if (!load) throw new Error('it is not part of this build');
    const { mount, opensFiles } = await load();
    if (shown !== current) return;
    root.replaceChildren();
    current.unmount = mount(root);
    if (!opensFiles) declineDrops(root, current.listeners.signal);
  } catch (error) {
    const cause = error instanceof Error ? error.message : String(error);
    root.replaceChildren(element('p', { class: 'notice error', role: 'alert' }, `${view.title} failed: ${cause}`));
    reportError(error);
  }
}

addEventListener('hashchange', route);
void route();
