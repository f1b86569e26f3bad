import { MathUtils, Vector3 } from 'three';
import { quote } from '../runtime/errors.js';
import type { Body } from './body/body.js';
import type { CharacterMotor } from './chart.js';
import { refusal } from './physics.js';

/** How a character speeds up, turns and jumps. */
export interface MotorSettings {
  readonly jumpHeight: number;
  readonly gravity: number | undefined;
  readonly accelerationTime: number;
  readonly airControl: number;
  readonly turnSpeed: number;
  readonly coyoteTime: number;
}

/** A speed is as good as reached after this many time constants, which leave a twentieth of the difference. */
const TIME_CONSTANTS = 3;
/** In heights a second: a velocity that is this near to the one wanted becomes it. */
const NEAR_ENOUGH = 0.005;
/** A turn slows down over about this many radians. */
const TURN_EASE = 0.7;
/** Seconds after which a fall gets no faster. */
const LONGEST_FALL = 6;
/** In heights of the character, the drop after which a landing is hard. */
const HARD_LANDING = 0.3;

const [displacement, before, gap] = [new Vector3(), new Vector3(), new Vector3()];
const STILL = new Vector3();

/** An angle as the shortest turn to it. */
const shortestTurn = (angle: number): number => angle - 2 * Math.PI * Math.round(angle / (2 * Math.PI));

/** Turns what the game wants and the chart allows into the moves of a body. */
export class Motor implements CharacterMotor {
  /** What the game wants: a level velocity, and perhaps a heading. */
  readonly wanted = new Vector3();
  facing: number | undefined = undefined;
  readonly velocity = new Vector3();
  /** The velocity of the floor that it is on or has left. In the air, it is kept. */
  readonly floorVelocity = new Vector3();
  /** Radians about Y, from +Z toward +X. */
  heading = 0;
  verticalSpeed = 0;
  /** Seconds for which a jump is still granted. */
  coyoteLeft = 0;
  /** How fast it was falling when it last landed. */
  landingSpeed = 0;
  /** What the chart has allowed in this frame. */
  private maySteer = false;
  private mayTurn = false;

  constructor(
    private readonly body: Body,
    private readonly settings: MotorSettings,
    private readonly canLand: boolean,
  ) {}

  get grounded(): boolean {
    return this.body.mover.grounded;
  }

  get moving(): boolean {
    return !this.wanted.equals(STILL) || this.body.momentum.length() > 10 * NEAR_ENOUGH * this.body.capsule.height;
  }

  get canJump(): boolean {
    return (this.grounded || this.coyoteLeft > 0) && this.gravity > 0;
  }

  get landedHard(): boolean {
    const { grounded, landingSpeed, gravity } = this;
    return this.canLand && grounded && landingSpeed ** 2 > 2 * gravity * HARD_LANDING * this.body.capsule.height;
  }

  private get gravity(): number {
    // A world that comes from a snapshot has its gravity in 32 bits, and must give the same fall.
    return this.settings.gravity ?? Math.max(0, -Math.fround(this.body.physics.world.gravity.y) || 0);
  }

  steer(): void {
    this.maySteer = this.mayTurn = true;
  }

  turn(): void {
    this.mayTurn = true;
  }

  jump(height: number = this.settings.jumpHeight): void {
    if (!(Number.isFinite(height) && height >= 0))
      throw refusal(`the jump is ${quote(height)}. Pass metres, 0 or more.`);
    const lift = this.grounded ? Math.max(0, this.floorVelocity.y) : 0;
    this.velocity.y = this.verticalSpeed = Math.sqrt(2 * this.gravity * height) + lift;
    this.coyoteLeft = 0;
    this.body.mover.grounded = false;
    this.body.platform.standOn(undefined);
  }

  /** Comes to rest at a place. */
  teleport(position: Vector3): void {
    this.body.place(position);
    this.velocity.set(0, 0, 0);
    this.floorVelocity.set(0, 0, 0);
    this.verticalSpeed = this.coyoteLeft = this.landingSpeed = 0;
  }

  /**
   * Moves on by `deltaTime` seconds, in which root motion goes at the velocity `travel`. A floor makes its whole move in
   * a frame's first step, which alone is given the `frameTime`.
   */
  step(deltaTime: number, travel: Vector3, frameTime: number): void {
    const { body, velocity, floorVelocity } = this;
    const { position } = body.capsule;
    const wasGrounded = this.grounded;
    if (this.mayTurn) this.turnToward(deltaTime);
    this.accelerate(deltaTime, travel);
    if (!wasGrounded) this.fall(deltaTime);
    before.copy(position);
    body.step(displacement, deltaTime);

    this.heading = shortestTurn(this.heading + body.platform.turn);
    velocity.subVectors(position, before).sub(body.carried).divideScalar(deltaTime);
    if (wasGrounded && frameTime > 0) floorVelocity.copy(body.carried).divideScalar(frameTime);
    if (body.mover.hitCeiling) this.verticalSpeed = Math.min(0, this.verticalSpeed);
    if (this.grounded && !wasGrounded) this.landingSpeed = -this.verticalSpeed;
    if (this.grounded || wasGrounded) this.verticalSpeed = this.grounded ? 0 : floorVelocity.y;
    this.coyoteLeft = wasGrounded ? this.settings.coyoteTime : Math.max(0, this.coyoteLeft - deltaTime);
    velocity.y = this.verticalSpeed;
  }

  /** Forgets what the chart has allowed. */
  endFrame(): void {
    this.maySteer = this.mayTurn = false;
  }

  private turnToward(deltaTime: number): void {
    const { wanted, facing } = this;
    if (facing === undefined && wanted.equals(STILL)) return;
    const off = shortestTurn((facing ?? Math.atan2(wanted.x, wanted.z)) - this.heading);
    const most = this.settings.turnSpeed * deltaTime;
    const eased = Math.abs(off) < 1e-4 ? off : off * (1 - Math.exp(-most / TURN_EASE));
    this.heading += MathUtils.clamp(eased, -most, most);
  }

  /** Sets the level part of `displacement`. The approach is exponential and exact, so any step rate goes as far. */
  private accelerate(deltaTime: number, travel: Vector3): void {
    const { wanted, grounded, settings } = this;
    const { momentum, capsule } = this.body;
    displacement.copy(travel).multiplyScalar(deltaTime);
    if (!this.maySteer && !travel.equals(STILL)) {
      // Root motion alone moves it. It comes out with as much of that speed as the game wants.
      momentum.copy(wanted).multiplyScalar(MathUtils.clamp(travel.dot(wanted) / wanted.lengthSq() || 0, 0, 1));
      return;
    }
    const target = this.maySteer ? wanted : STILL;
    const decay = (TIME_CONSTANTS * deltaTime * (grounded ? 1 : settings.airControl)) / settings.accelerationTime || 0;
    const kept = Math.exp(-decay);
    gap.subVectors(momentum, target);
    if (grounded && gap.length() < NEAR_ENOUGH * capsule.height) gap.set(0, 0, 0);
    displacement
      .addScaledVector(target, deltaTime)
      .addScaledVector(gap, deltaTime * (decay > 0 ? (1 - kept) / decay : 1));
    momentum.copy(target).addScaledVector(gap, kept);
  }

  /** Adds to `displacement` an exact piece of the parabola, so that a jump is as high at any step rate. */
  private fall(deltaTime: number): void {
    const { gravity, verticalSpeed, floorVelocity } = this;
    this.verticalSpeed = Math.max(
      verticalSpeed - gravity * deltaTime,
      Math.min(verticalSpeed, -gravity * LONGEST_FALL),
    );
    displacement.y = ((verticalSpeed + this.verticalSpeed) / 2) * deltaTime;
    displacement.x += floorVelocity.x * deltaTime;
    displacement.z += floorVelocity.z * deltaTime;
  }
}
