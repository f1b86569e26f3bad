import { Raycaster, Vector2, Vector3 } from 'three';
import { createScenery, type Stage } from '../scene/index.js';
import type { Costume } from './costume.js';
import { Effects } from './effects.js';
import { FightCamera } from './fight-camera.js';
import { FighterFigure } from './figure.js';
import { Pacer } from './pacer.js';
import { STEP } from './sim/controls.js';
import type { Cue, Fighter } from './sim/fighter.js';
import type { Session } from './sim/session.js';
import { Tags } from './tags.js';

const SHAKES: Partial<Record<Cue, number>> = { hit: 0.07, parry: 0.1, slam: 0.16, shockwave: 0.16 };

/** Draws a session's fight on a stage. It only reads the fight. */
export class FightRenderer {
  private readonly figures: FighterFigure[];
  private readonly effects = new Effects();
  private readonly tags: Tags;
  private readonly camera: FightCamera;
  private readonly pacer = new Pacer(devicePixelRatio);
  private readonly size = new Vector2();
  private selected: Fighter | undefined;
  /** The moment last drawn, in steps. -Infinity makes the camera cut. */
  private shown = Number.NEGATIVE_INFINITY;
  private stale = true;
  private move = '';

  constructor(
    private readonly stage: Stage,
    private readonly session: Session,
    onPick: (fighter: Fighter) => void,
  ) {
    const { fight } = session;
    const canvas = stage.renderer.domElement;
    this.figures = fight.fighters.map((fighter) => new FighterFigure(fighter, fighter.rig as Costume));
    this.tags = new Tags(this.figures.slice(1), onPick);
    this.camera = new FightCamera(stage.camera);
    stage.scene.add(createScenery(), this.effects.group, ...this.figures.map(({ group }) => group));
    canvas.after(this.tags.element);
    fight.onCue = (cue, fighter, amount) => this.show(cue, fighter, amount);

    canvas.addEventListener('click', (event) => {
      const fighter = this.fighterAt(event);
      if (fighter) onPick(fighter);
    });
    canvas.addEventListener('pointermove', (event) => {
      canvas.style.cursor = this.fighterAt(event) ? 'pointer' : '';
    });
    canvas.addEventListener('webglcontextrestored', () => {
      this.stale = true;
    });
  }

  /** Rings the fighter that the panel shows. */
  select(fighter: Fighter | undefined): void {
    this.selected = fighter;
    this.stale = true;
  }

  /** Call before each step, so that frames between two steps are drawn between them. */
  remember(): void {
    for (const figure of this.figures) figure.remember();
  }

  /** Drops all that belonged to the moment before a seek. */
  cut(): void {
    this.remember();
    this.effects.clear();
    this.tags.clear();
    for (const figure of this.figures) figure.struckAt = Number.NEGATIVE_INFINITY;
    this.shown = Number.NEGATIVE_INFINITY;
  }

  /** Draws, unless nothing has changed or the last picture was slow. `busy` says that other work is waiting. */
  draw(alpha: number, busy: boolean): void {
    const { stage, session, figures, pacer, size } = this;
    const { renderer, camera } = stage;
    const width = Math.max(1, renderer.domElement.clientWidth);
    const height = Math.max(1, renderer.domElement.clientHeight);
    const moment = session.step - 1 + alpha;
    const resized = renderer.getSize(size).x !== width || size.y !== height;
    const move = session.fight.hero.chart.curState;
    if (move !== this.move && move !== 'idle') pacer.linger(performance.now());
    this.move = move;
    if (!pacer.draws(performance.now(), this.stale || resized || moment !== this.shown, busy)) return;
    if (resized || renderer.getPixelRatio() !== pacer.ratio) {
      renderer.setDrawingBufferSize(width, height, pacer.ratio);
      camera.aspect = width / height;
      camera.updateProjectionMatrix();
    }
    for (const figure of figures) figure.update(moment, alpha, figure.fighter === this.selected);
    this.camera.update(session.fight, figures[0].group.position, Math.abs(moment - this.shown) * STEP);
    this.effects.update(moment);
    this.tags.update(camera, moment);
    stage.focus(this.camera.focus);
    renderer.render(stage.scene, camera);
    this.shown = moment;
    this.stale = false;
  }

  private show(cue: Cue, fighter: Fighter, amount: number): void {
    const { step, fight } = this.session;
    this.effects.add(cue, fighter, amount, step);
    this.tags.add(cue, fighter, amount, step);
    this.camera.shake((SHAKES[cue] ?? 0) * (cue === 'hit' && fighter === fight.hero ? 2 : 1));
    for (const figure of this.figures) if (cue === 'hit' && figure.fighter === fighter) figure.struckAt = step;
  }

  /** The fighter nearest to the pointer, within a margin that is generous because they move. */
  private fighterAt({ offsetX, offsetY }: MouseEvent): Fighter | undefined {
    const { renderer, camera } = this.stage;
    const { clientWidth, clientHeight } = renderer.domElement;
    const caster = new Raycaster();
    caster.setFromCamera(new Vector2((2 * offsetX) / clientWidth - 1, 1 - (2 * offsetY) / clientHeight), camera);
    const misses = this.figures.map(({ fighter, group, costume }) => {
      const middle = new Vector3(0, costume.height / 2, 0).add(group.position);
      return fighter.present ? caster.ray.distanceToPoint(middle) / costume.height : 1;
    });
    const least = Math.min(...misses);
    return least < 0.6 ? this.figures[misses.indexOf(least)].fighter : undefined;
  }
}
