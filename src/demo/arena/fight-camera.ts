import { MathUtils, type PerspectiveCamera, Vector3 } from 'three';
import type { Fight } from './sim/fight.js';

const OFFSET = new Vector3(0, 6.2, 9.3);
const STILL = matchMedia('(prefers-reduced-motion: reduce)');

/** Follows the hero from the south. It stands back to show where the enemies are, and closes in for a fight. */
export class FightCamera {
  /** The point on the ground that it looks at. */
  readonly focus = new Vector3();
  private readonly wanted = new Vector3();
  private distance = 1;
  private tremor = 0;

  constructor(private readonly camera: PerspectiveCamera) {}

  /** Shakes it by this many metres. */
  shake(amount: number): void {
    if (!STILL.matches) this.tremor = Math.max(this.tremor, amount);
  }

  /** Moves it on by `seconds`. `Infinity` is a cut. */
  update(fight: Fight, hero: Vector3, seconds: number): void {
    const { camera, focus, wanted } = this;
    let nearest = Number.POSITIVE_INFINITY;
    let weights = 0;
    wanted.set(0, 0, 0);
    for (const enemy of fight.enemies) {
      if (!enemy.standing) continue;
      nearest = Math.min(nearest, enemy.heroDistance);
      const weight = 1 / (1 + enemy.heroDistance ** 2);
      wanted.x += (enemy.x - hero.x) * weight;
      wanted.z += (enemy.z - hero.z) * weight;
      weights += weight;
    }
    const far = Number.isFinite(nearest) ? MathUtils.smoothstep(nearest, 3, 9) : 0;
    wanted.multiplyScalar(0.25 / (weights || 1)).clampLength(0, 2);
    focus.lerp(wanted.add(hero), 1 - Math.exp(-6 * seconds));
    this.distance = MathUtils.damp(this.distance, 1 + 0.35 * far, 2, seconds);
    this.tremor = MathUtils.damp(this.tremor, 0, 10, seconds);

    const narrow = Math.max(1, 1.15 / camera.aspect) ** 0.7;
    camera.position.copy(focus).addScaledVector(OFFSET, this.distance * narrow);
    camera.lookAt(focus.x, 1, focus.z);
    if (seconds > 0) camera.position.addScaledVector(wanted.randomDirection(), this.tremor);
    camera.updateMatrixWorld();
  }
}
