import type { AnimationClip, Camera, Group, Object3D, Raycaster } from 'three';
import type { Controller } from '../../controller/controller.js';
import type { Names } from '../../controller/names.js';
import { CrowdDriver } from './crowd-driver.js';
import type { AnimatorCrowdMember } from './member.js';
import type { AnimatorCrowdOptions } from './options.js';
import type { CrowdTables, Painter } from './painter.js';
import type { CrowdHit } from './picker.js';

/** The key of a crowd's insides, which no name in a subclass can clash with. */
export const DRIVER: unique symbol = /* @__PURE__ */ Symbol('driver');

/** All of an `AnimatorCrowd` but the kind of renderer that it draws with. */
export class CrowdBase<N extends Names = Names> {
  /** Add it to the scene. Members are placed within it. */
  readonly object: Group;
  /** The controller that it was made with. Later edits to that object do not reach the crowd. */
  readonly controller: Controller;
  /** The most members that it may have at once. */
  readonly capacity: number;
  /** @internal */
  readonly [DRIVER]: CrowdDriver<N>;

  /** @internal */
  constructor(
    model: Object3D,
    clips: readonly AnimationClip[],
    given: unknown,
    options: AnimatorCrowdOptions,
    paint: new (tables: CrowdTables, title: string) => Painter,
  ) {
    const driver = new CrowdDriver<N>(model, clips, given, options, paint);
    this[DRIVER] = driver;
    this.object = driver.object;
    this.controller = driver.controller;
    this.capacity = driver.capacity;
    this.object.raycast = (raycaster, hits): void => {
      for (const hit of this.raycast(raycaster)) hits.push(hit);
    };
  }

  /** How many members it has. */
  get size(): number {
    return this[DRIVER].size;
  }

  /**
   * Adds a member, in the controller's first state. It is drawn from the next `update` on.
   * @throws `LIMIT_EXCEEDED` if the crowd is full, and then nothing has changed.
   */
  add(): AnimatorCrowdMember<N> {
    return this[DRIVER].add();
  }

  /** Stops a member for good, and frees its place. Removing it again does nothing. */
  remove(member: AnimatorCrowdMember<N>): void {
    this[DRIVER].remove(member);
  }

  /**
   * Plays `deltaTime` seconds for every member that no chart runs, calls their listeners, and then records where all
   * the members stand. With a camera, it leaves out those that are not in view, and chooses levels of detail.
   * @throws `LIMIT_EXCEEDED`, once and before anything changes, if the last render found the crowd too much for its GPU.
   */
  update(deltaTime = 0, camera?: Camera): void {
    this[DRIVER].update(deltaTime, camera);
  }

  /** The members that a ray meets, as they are posed now, nearest first. A raycaster finds the same in `object`. */
  raycast(raycaster: Raycaster): CrowdHit<N>[] {
    return this[DRIVER].raycast(raycaster);
  }

  /** Removes every member, takes `object` out of the scene and frees what it has on the GPU. The model is left alone. */
  dispose(): void {
    this[DRIVER].dispose();
  }
}
