import { mountPanel } from 'framechart/inspect';
import { PerspectiveCamera, Scene, Vector2 } from 'three';
import { startGame } from '../../../examples/game/src/game.js';
import knightMoves from '../../../examples/game/src/moves.json';
import { rollOf } from '../../studio/work/clip-names.js';
import { copyOf, type HeroModel, heroModel, setHeroModel } from '../arena/hero-model.js';
import { Pacer } from '../arena/pacer.js';
import { button, element } from '../element.js';
import { createKnight, knightClips } from '../knight/index.js';
import { createStage, type Stage } from '../scene/index.js';
import './course.css';

declare global {
  interface Window {
    /** The running game, for the console: try `course.loop.timeScale = 0.2`. */
    course?: ReturnType<typeof startGame>;
  }
}

type Hero = Parameters<typeof startGame>[0];

/** Kept between visits. */
let timeScale = 1;

/** Mounts the Course, which is the game that `framechart new` writes, and returns the function that tears it down. */
export function mount(root: HTMLElement): () => void {
  const custom = heroModel();
  let close: (() => void) | undefined;
  const toKnight = (note = ''): void => {
    close?.();
    close = open(root, { model: createKnight(), clips: knightClips, moves: knightMoves }, note || 'Knight');
  };
  const back = button('Back to the knight', () => {
    setHeroModel(undefined);
    toKnight();
  });
  if (!custom) toKnight();
  else if (custom.roles.Idle) close = open(root, heroOf(custom), custom.name ?? 'Hero', back);
  else
    toKnight(`${custom.name ?? 'Your model'} has no idle, so the knight runs. Choose one in the Studio's Clips tab.`);
  return () => close?.();
}

function heroOf({ model, clips, roles }: HeroModel): Hero {
  // The Arena takes one clip for a whole jump. A Character does better by itself with a jump that comes in pieces.
  const jump = /jump/i.test(roles.Jump ?? '') ? undefined : roles.Jump;
  return {
    model: copyOf(model),
    clips,
    moves: { attack: roles.Attack1, roll: rollOf(clips) },
    clipNames: { idle: roles.Idle, walk: roles.Walk, run: roles.Run, jump },
  };
}

/** A stage is made for looking along -Z from afar, and the course lies the other way. */
function fitToCourse({ scene, camera }: Stage): void {
  for (const sun of scene.getObjectsByProperty('isDirectionalLight', true)) sun.position.z *= -1;
  camera.fov = 50;
  camera.updateProjectionMatrix();
}

/** Draws as often and as finely as the machine can afford. */
function pacedDrawing({ renderer, scene, camera }: Stage, isBusy: () => boolean): () => void {
  const pacer = new Pacer(devicePixelRatio);
  const [drawn, size] = [new Vector2(), new Vector2()];
  return () => {
    if (!pacer.draws(performance.now(), true, isBusy())) return;
    size.set(renderer.domElement.clientWidth || 1, renderer.domElement.clientHeight || 1);
    if (!size.equals(renderer.getSize(drawn)) || renderer.getPixelRatio() !== pacer.ratio) {
      renderer.setDrawingBufferSize(size.x, size.y, pacer.ratio);
      camera.aspect = size.x / size.y;
      camera.updateProjectionMatrix();
    }
    renderer.render(scene, camera);
  };
}

function open(root: HTMLElement, hero: Hero, ...caption: (string | Node)[]): () => void {
  const field = element('div', { class: 'course-field' });
  const chart = element('aside', { class: 'course-chart', 'aria-label': 'Live statechart' });
  root.classList.add('course');
  root.replaceChildren(field, chart);

  // Without WebGL the stage says so, and the chart still runs in the panel.
  const stage = createStage(field, { label: 'The course' });
  if (stage) fitToCourse(stage);
  const isLayingOut = (): boolean => Boolean(chart.firstElementChild?.shadowRoot?.querySelector('[aria-busy=true]'));
  let game: ReturnType<typeof startGame>;
  try {
    game = startGame(hero, {
      scene: stage?.scene ?? new Scene(),
      camera: stage?.camera ?? new PerspectiveCamera(),
      canvas: stage?.renderer.domElement ?? (field.firstElementChild as HTMLElement),
      draw: stage ? pacedDrawing(stage, isLayingOut) : () => {},
    });
  } catch (error) {
    stage?.dispose();
    throw error;
  }
  const keys = game.keys.map(([key, does]) => element('span', {}, element('kbd', {}, key), ` ${does}`));
  field.append(
    element('p', { class: 'course-hero chip', role: 'status' }, ...caption),
    element('p', { class: 'course-keys chip' }, ...keys),
  );
  const panel = mountPanel(chart, game.hero, { loop: game.loop, theme: 'dark', labels: false });
  game.loop.timeScale = timeScale;
  window.course = game;

  return () => {
    timeScale = game.loop.timeScale;
    delete window.course;
    panel.unmount();
    game.stop();
    stage?.dispose();
  };
}
