import { MathUtils, Vector3 } from 'three';
import type { Body } from '../body/body.js';
import { floorUnder } from '../body/steps.js';

/** Of a critically damped spring, in radians a second. */
const STIFFNESS = 18;
/** The most rays that look ahead, however fast the character goes. */
const MOST_SAMPLES = 8;

const [sample, stride] = [new Vector3(), new Vector3()];

/** The model's height. A capsule bumps over each edge of a stair, and the model goes up them as if they were a ramp. */
export class EasedHeight {
  y = 0;
  speed = 0;

  constructor(private readonly body: Body) {}

  /** Goes straight to the body's floor. */
  snap(): void {
    this.y = this.floor();
    this.speed = 0;
  }

  /** Follows one step of the body, which was at the height `before`, and now goes at `velocity`. */
  follow(deltaTime: number, before: number, wasGrounded: boolean, velocity: Vector3): void {
    const { capsule, carried, limits } = this.body;
    // The spring trails a steady slope by this many seconds, so it aims that far ahead.
    const target = this.floorAhead(this.floor(), velocity, Math.max(0, 2 / STIFFNESS - deltaTime / 2));
    // Flights and lifts are smooth already, and are followed exactly, though a lift not past the floor that lies ahead.
    if (wasGrounded) this.y = MathUtils.clamp(this.y + carried.y, Math.min(this.y, target), Math.max(this.y, target));
    else this.y += capsule.position.y - before;
    const off = this.y - target;
    const push = (this.speed + STIFFNESS * off) * deltaTime;
    const kept = Math.abs(off) + Math.abs(push) < 1e-7 ? 0 : Math.exp(-STIFFNESS * deltaTime);
    const most = limits.stepHeight + capsule.radius;
    this.y = MathUtils.clamp(target + (off + push) * kept, capsule.position.y - most, capsule.position.y + most);
    this.speed = (this.speed - STIFFNESS * push) * kept;
  }

  private floor(): number {
    const { capsule, mover, limits, platform } = this.body;
    if (!mover.grounded) return capsule.position.y;
    const floor = floorUnder(capsule, limits, platform.handle);
    return Number.isNaN(floor) ? mover.footing : floor;
  }

  /** The floor's height some seconds on. It goes there a step at a time, and stops at a wall or a drop. */
  private floorAhead(here: number, velocity: Vector3, seconds: number): number {
    const { capsule, mover, limits, surroundings, platform } = this.body;
    if (!mover.grounded) return here;
    const distance = stride.set(velocity.x, 0, velocity.z).multiplyScalar(seconds).length();
    const count = distance < capsule.tolerance ? 0 : Math.min(MOST_SAMPLES, Math.ceil(distance / capsule.radius));
    const reach = Math.max(limits.stepHeight, capsule.radius) + capsule.skin;
    const { hit } = surroundings;
    let height = here;
    for (let i = 1; i <= count; i++) {
      sample.copy(capsule.position).addScaledVector(stride, i / count).y = height + reach;
      if (!surroundings.castDown(sample, 2 * reach, platform.handle) || hit.normal.y < limits.floorNormal) break;
      height = hit.point.y;
    }
    return height;
  }
}
