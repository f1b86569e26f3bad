import { MathUtils } from 'three';
import type { Animator } from '../../three/animator.js';
import type { Motor } from '../motor.js';

/** Seconds by which the gait trails the body. With none, the hips would jump between an idle's height and a run's. */
const LAG = 0.06;
/** In metres a second. A smaller difference than this is closed at once, so that a stop comes to an end. */
const NEAR_ENOUGH = 1e-3;

/** Tells the gait tree how fast the body goes, along the model's own axes. */
export function setGaitVelocity(animator: Animator, motor: Motor, deltaTime: number): void {
  const { velocity, wanted, heading } = motor;
  const [sine, cosine] = [Math.sin(heading), Math.cos(heading)];
  const [lastX, lastZ] = [animator.getFloat('velocityX'), animator.getFloat('velocityZ')];
  // In an about-turn the body stops and backs for an instant. The legs stride on through it.
  const facesItsWay = motor.facing === undefined && wanted.length() > 0;
  const alignment = facesItsWay ? (wanted.x * sine + wanted.z * cosine) / wanted.length() : 1;
  const turning = 1 - MathUtils.smoothstep(alignment, 0, 1);
  const pace = Math.max(Math.hypot(velocity.x, velocity.z), Math.min(Math.hypot(lastX, lastZ), wanted.length()));
  const x = (velocity.x * cosine - velocity.z * sine) * (1 - turning);
  const z = MathUtils.lerp(velocity.x * sine + velocity.z * cosine, pace, turning);
  const kept = Math.hypot(lastX - x, lastZ - z) < NEAR_ENOUGH ? 0 : Math.exp(-deltaTime / LAG);
  animator.setFloat('velocityX', x + (lastX - x) * kept + 0);
  animator.setFloat('velocityZ', z + (lastZ - z) * kept + 0);
}
