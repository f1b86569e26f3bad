import { acceptDrops } from '../drops.js';
import { button, element } from '../element.js';
import { createStage } from '../scene/index.js';
import './arena.css';
import { knightCostume, modelCostume } from './costume.js';
import { Game } from './game.js';
import { type HeroModel, heroModel, setHeroModel } from './hero-model.js';
import './hud.css';
import { FightRenderer } from './fight-renderer.js';
import { Hud } from './hud.js';
import { Recordings } from './recordings.js';
import { Sidebar, type Subject } from './sidebar.js';
import { Session } from './sim/session.js';
import { type Take, Takes } from './sim/takes.js';
import { Timeline } from './timeline.js';

declare global {
  interface Window {
    /** The running game, for the console: try `arena.loop.timeScale = 0.2`. */
    arena?: Game;
  }
}

/** It replays a recording that is dropped. */
export const opensFiles = true;

const SEED = 1;

/** The fight as it was when the view was last left. */
let left: (Take & { paused: boolean; timeScale: number; subject: Subject; hero: HeroModel | undefined }) | undefined;
const takes = new Takes();

/** Mounts the Arena, and returns the function that tears it down. */
export function mount(root: HTMLElement): () => void {
  let close = open(root, () => {
    close();
    root.replaceChildren();
    setHeroModel(undefined);
    close = open(root);
  });
  return () => close();
}

/** `toKnight` is offered while a model from the Studio plays the hero. */
function open(root: HTMLElement, toKnight?: () => void): () => void {
  const scene = element('div', { class: 'arena-scene' });
  const field = element('div', { class: 'arena-field' }, scene);
  root.classList.add('arena');
  root.append(field);

  const message = element('p', { class: 'arena-message chip', role: 'status', 'data-testid': 'message' });
  let fade: number | undefined;
  const say = (text: string, bad = false, ...more: (string | Node)[]): void => {
    message.replaceChildren(text, ...more);
    message.classList.toggle('bad', bad);
    clearTimeout(fade);
    fade = window.setTimeout(() => message.replaceChildren(), bad ? 20_000 : 6000);
  };

  const custom = heroModel();
  const session = new Session(SEED, (kind) => (kind === 'hero' && custom ? modelCostume(custom) : knightCostume(kind)));
  const game = new Game(session, takes, {
    say,
    beforeStep: () => renderer?.remember(),
    afterStep: () => hud.update(),
    jumped() {
      renderer?.cut();
      hud.update();
    },
    frame(alpha) {
      timeline.update();
      renderer?.draw(alpha, sidebar.busy);
    },
  });

  // Without WebGL the stage says so, and the charts still run in the panel.
  const stage = createStage(scene, { shadowReach: 16, label: 'The arena' });
  const renderer = stage && new FightRenderer(stage, session, (fighter) => sidebar.inspect(fighter));
  const listeners = new AbortController();
  const hud = new Hud(session.fight, custom ? (custom.name ?? 'Hero') : 'Knight', () => game.restart());
  if (custom && toKnight) hud.offer(button('Back to the knight', toKnight, { title: 'Starts a new fight' }));
  const recordings = new Recordings(game, say);
  const timeline = new Timeline(game, recordings, listeners.signal);
  scene.append(hud.element, game.input.touchControls(['attack', 'defend', 'jump', 'skill']), message);
  field.append(timeline.element);
  const sidebar: Sidebar = new Sidebar(root, {
    fight: session.fight,
    subject: left?.subject,
    loop: game,
    frame: () => session.frame,
    say,
    onSelect: (fighter) => renderer?.select(fighter),
  });
  acceptDrops(scene, (file) => void recordings.open(file), listeners.signal);
  if (left) {
    game.timeScale = left.timeScale;
    session.load(left.tape);
    // A new hero gets a new fight. That is a restart like any other, so the old one stays on the tape before it.
    game.seek(left.hero === custom ? left.step : session.length);
    if (left.hero === custom) game.loop.paused = left.paused;
    else game.restart();
  }
  game.start();
  window.arena = game;

  return () => {
    const { paused, timeScale } = game;
    left = { tape: session.tape, step: session.step, paused, timeScale, subject: sidebar.subject, hero: custom };
    delete window.arena;
    clearTimeout(fade);
    listeners.abort();
    recordings.dispose();
    sidebar.dispose();
    game.dispose();
    stage?.dispose();
  };
}
