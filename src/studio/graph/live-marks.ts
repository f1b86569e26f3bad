import type { Address, Path } from '../../controller/edits/index.js';
import type { Player } from '../preview/player.js';
import type { Scene } from './scene.js';

/**
 * Marks the current state, its progress and the running fade on the graph, after every frame. It writes to the page
 * itself, since going through React would ask hundreds of boxes each time. It gives the function that stops it.
 */
export function markLive(graph: HTMLElement, player: Player, scene: Scene, { layer }: Address): () => void {
  const marks = new Map<string, { id: string | undefined; element: HTMLElement | null }>();
  const mark = (name: string, id: string | undefined, progress = 0): void => {
    let held = marks.get(name);
    if (!held || held.id !== id || (id && !held.element?.isConnected)) {
      held?.element?.removeAttribute(name);
      held = { id, element: id ? graph.querySelector<HTMLElement>(`[data-id="${id}"] > :first-child`) : null };
      held.element?.setAttribute(name, '');
      marks.set(name, held);
    }
    held.element?.style.setProperty('--progress', progress.toFixed(3));
  };
  let fading: { key: string; from: Path; isAny: boolean } | undefined;
  const show = (): void => {
    const { animator } = player;
    if (!animator || layer < 0 || layer >= animator.controller.layers.length) return;
    const { path, normalizedTime, loop } = animator.current(layer);
    const fade = animator.fade(layer);
    const key = fade && JSON.stringify([fade.from, path]);
    if (key !== fading?.key) {
      // Only a save tells the whole path of the state being left, and which list the transition came from.
      const saved = key ? animator.save().layers[layer].playing?.fade : undefined;
      fading = saved && { key: key as string, from: saved.source.state, isAny: saved.list === 'any' };
    }
    const [current, leaving] = [path, fading?.from].map((each) => (each?.length ? scene.shapeAt(each) : undefined));
    mark('data-active', current, loop ? normalizedTime - Math.floor(normalizedTime) : Math.min(1, normalizedTime));
    mark('data-leaving', leaving === current ? undefined : leaving, 1 - (fade?.progress ?? 0));
    mark('data-fading', fading && `${fading.isAny ? 'anyState' : leaving}-${current}`, fade?.progress);
  };
  show();
  const stop = player.watch(show);
  return () => {
    stop();
    for (const [name, { element }] of marks) element?.removeAttribute(name);
  };
}
