import type { Inspectable } from 'framechart/inspect';
import type { Camera } from 'three';
import { Bodies } from './bodies.js';
import { ENGINES, type EngineName } from './engines.js';
import { Recruit, type Spot } from './recruit.js';

/** The most game time that one frame of logic covers. An engine that falls further behind runs in slow motion. */
export const LONGEST_STEP = 0.1;

/** The sizes that an army may have. */
export const SIZES = { min: 500, max: 50_000, step: 500 };

/**
 * The recruits, their bodies and the engine that runs them. Its work is rationed: starting machines, or a frame of logic,
 * stops when its budget is spent and goes on at the next call, so a slow engine slows the army and not the page.
 */
export class Army {
  readonly giant: Spot = { x: 0, z: 0 };
  readonly recruits: Recruit[] = [];
  /** How many recruits there should be. `muster` works towards it. */
  size: number;
  /** How many have a machine. */
  started = 0;
  engineName: EngineName = 'crowd';
  private engine = ENGINES.crowd.create();
  /** The frame of logic under way: who is next, its step in seconds, and the milliseconds that it has taken. */
  private next = 0;
  private step = 0;
  private spent = 0;
  private owed = 0;
  /** Seconds of logic that the bodies have yet to show, and the milliseconds that showing them last took. */
  private unshown = 0;
  private showing = 0;

  constructor(
    size: number,
    private readonly now: () => number = () => performance.now(),
    readonly bodies: Bodies = new Bodies(SIZES.max),
  ) {
    this.size = size;
  }

  /** Whether every recruit is there and has a machine. */
  get ready(): boolean {
    return this.started === this.size && this.recruits.length === this.size;
  }

  /** Changes the engine. The recruits stay where they are, and start again from the chart's first state. */
  use(name: EngineName): void {
    this.engineName = name;
    this.engine = ENGINES[name].create();
    this.started = 0;
  }

  /** Starts or stops machines for up to `budget` milliseconds. */
  muster(budget: number): void {
    if (this.ready) return;
    this.next = 0;
    const deadline = this.now() + budget;
    while (this.started !== this.size && this.now() < deadline) {
      if (this.started > this.size) {
        this.engine.removeLast();
        this.started--;
      } else {
        this.recruits[this.started] ??= new Recruit(this.started, this.giant);
        this.engine.add(this.recruits[this.started], this.bodies.renew(this.started++));
      }
    }
    this.recruits.length = Math.min(this.recruits.length, Math.max(this.size, this.started));
    this.bodies.keep(this.recruits.length);
  }

  /** Runs logic for about `budget` milliseconds at most. If that ends a frame of it, returns all that the frame took, with its animation. */
  update(deltaTime: number, budget: number): number | undefined {
    if (!this.ready) return undefined;
    this.owed += deltaTime;
    if (this.next === 0) {
      this.step = Math.min(this.owed, LONGEST_STEP);
      this.owed = this.spent = 0;
    }
    const start = this.now();
    let elapsed: number;
    do {
      this.next = this.engine.run(this.next, this.step);
      elapsed = this.now() - start;
    } while (this.next < this.size && elapsed < budget);
    this.spent += elapsed;
    if (this.next < this.size) return undefined;
    this.next = 0;
    this.unshown += this.step;
    return this.spent + this.showing;
  }

  /** Brings the bodies up to date with the recruits, for a camera. */
  show(camera?: Camera): void {
    const start = this.now();
    this.bodies.follow(this.recruits, this.engine.drives === true, this.unshown, camera);
    this.unshown = 0;
    this.showing = this.now() - start;
  }

  /** A recruit's machine, if he has one that the panel can show. */
  inspect(index: number): Inspectable | undefined {
    return this.engine.inspect?.(index);
  }
}
