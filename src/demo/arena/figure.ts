import { Group, MathUtils, Vector3 } from 'three';
import { SIGHT } from '../../../machines/enemy.js';
import type { Costume } from './costume.js';
import { type Decal, decal, ringShape } from './decal.js';
import { EnemyFighter } from './sim/enemy.js';
import type { HeroFighter } from './sim/hero.js';

const FLASH_STEPS = 9;
const DANGER = 0xff2a1a;
/** A blow that no shield stops has a colour of its own. */
const UNBLOCKABLE = 0xb026ff;

/** One fighter in the scene: its model, placed between two steps, and the marks on the ground around it. */
export class FighterFigure {
  readonly group = new Group();
  /** The step of the last blow that it took. */
  struckAt = Number.NEGATIVE_INFINITY;
  private readonly before = new Vector3();
  private headingBefore = 0;
  private readonly lift = new Group();
  private readonly halo = decal(ringShape(0.86), 0xffd166, 0.9);
  private readonly marks: { sight: Decal; zone: Decal; edge: Decal; fuse: Decal } | undefined;
  private readonly guard: Decal | undefined;

  constructor(
    readonly fighter: HeroFighter | EnemyFighter,
    readonly costume: Costume,
  ) {
    this.halo.scale.setScalar(fighter.radius + 0.3);
    this.group.add(this.lift.add(costume.model), this.halo);
    if (fighter instanceof EnemyFighter) {
      const { arc, range, low } = fighter.build.blow;
      const colour = low ? UNBLOCKABLE : DANGER;
      this.marks = {
        sight: decal(ringShape(0.985), 0xfff3d6, 0.5),
        zone: decal(ringShape(0, arc), colour, 0.2),
        edge: decal(ringShape(0.96, arc), colour, 0.85),
        fuse: decal(ringShape(0, arc), colour, 0.35),
      };
      this.marks.sight.scale.setScalar(SIGHT);
      this.marks.zone.scale.setScalar(range);
      this.marks.edge.scale.setScalar(range);
      this.group.add(...Object.values(this.marks));
    } else {
      this.guard = decal(ringShape(0.8, 0), 0x4db2ff, 0.85);
      this.guard.scale.setScalar(1.1);
      this.group.add(this.guard);
    }
    this.remember();
  }

  /** Notes where the fighter is, before a step moves it. */
  remember(): void {
    const { x, y, z, faceX, faceZ } = this.fighter;
    this.before.set(x, y, z);
    this.headingBefore = Math.atan2(faceX, faceZ);
  }

  /** Places it `alpha` of the way through the latest step. */
  update(step: number, alpha: number, selected: boolean): void {
    const { fighter, group, marks } = this;
    group.visible = fighter.present;
    if (!fighter.present) return;
    group.position.set(fighter.x, fighter.y, fighter.z);
    // Spawning and restarting are leaps, not motion.
    if (group.position.distanceToSquared(this.before) < 1) group.position.lerp(this.before, 1 - alpha);
    const turned = Math.atan2(fighter.faceX, fighter.faceZ) - this.headingBefore;
    group.rotation.y =
      this.headingBefore + (MathUtils.euclideanModulo(turned + Math.PI, 2 * Math.PI) - Math.PI) * alpha;
    this.lift.position.y = group.position.y;
    group.position.y = 0;
    this.halo.visible = selected && fighter.standing;

    const hurt = 1 - (step - this.struckAt) / FLASH_STEPS;
    if (!(fighter instanceof EnemyFighter)) {
      if (this.guard) this.guard.visible = fighter.shielded;
      this.costume.flash(Math.max(0, hurt) * 0.8, DANGER);
    } else if (marks) {
      const { threat, build, chart } = fighter;
      if (hurt > 0) this.costume.flash(hurt * 0.9, 0xff4a1a);
      else this.costume.flash(threat * 0.18, marks.zone.material.color);
      marks.sight.visible = chart.matches('alive.patrol') && Number.isFinite(fighter.heroDistance);
      marks.zone.visible = marks.edge.visible = marks.fuse.visible = threat > 0;
      marks.fuse.scale.setScalar(Math.max(threat, 0.01) * build.blow.range);
      if (!fighter.standing) this.lift.position.y = -Math.max(0, chart.timeInState - 1.6);
    }
  }
}
