import { Quaternion, Vector3 } from 'three';
import type { Leg } from '../skeleton/legs.js';
import type { SkeletonPose } from '../skeleton/pose.js';
import { by, distance, dot, lengthOf, normalize, scale, smoothstep, turnAbout } from '../skeleton/unboxed.js';
import { type GroundHeight, GroundProbe } from './ground.js';
import { LegReach } from './leg-reach.js';
import { Goal, type Limb } from './limb.js';

// The constants below were tuned together, for the least sliding and the smoothest knees over the bodies and the
// course of `test/three/feet`. Lengths are in two units, so that they suit any size of model. A leg is `legLength`.
// A band is `groundBand`: how far above its standing height a joint still counts as on the ground.

/** In seconds: a foot is held from this long before the clips land it, and the hold takes this long to come on or off. */
const HOLD_MARGIN = 0.016;
const HOLD_FADE = 0.104;
/** A foot that the clips have in the air is let go this many seconds sooner for each band that it has risen past one. */
const RELEASE_PER_BAND = 0.043;
/** Seconds in which a foot goes from the air to standing, for its height. */
const TOUCHDOWN = 0.02;
/** How fast a free foot goes back to where the clips have it, in shares a second, and how sharply a hold stops that. */
const RETURN_RATE = 6.6;
const RETURN_POWER = 1.5;
/** In bands, how far under the toes the heel is when the foot rests on it alone. */
const HEEL_DOWN = 0.46;
/** In radians, the most that a heel is raised. */
const HEEL_RISE = 0.21;

/** In bands: the highest that a standing foot is left, the lowest that one swings, and the width of the bend between. */
const STANDING_HEIGHT = 0.92;
const SWING_HEIGHT = 1.09;
const SWING_BLEND = 1.5;
/** In seconds: a foot starts to rise to that height this long after the clips lift it, and takes this long. */
const SWING_DELAY = 0.012;
const SWING_FADE = 0.108;
/** In bands, how high a foot may rise to stay over its place when the leg is too short. */
const TIPTOE_HEIGHT = 1.75;

/** A corrective step, when a turn or a stop has left a foot too far off: its seconds, and its height in legs. */
const STEP_TIME = 0.28;
const STEP_HEIGHT = 0.083;
/** In legs, how far off a foot may be before it steps, when it stands and when it walks, and how far off it can be. */
const STEP_DISTANCE = 0.12;
const DRAG_DISTANCE = 0.33;
const MOST_DISTANCE = 0.8;
/** In radians, how far a standing foot may be twisted before it steps, and how far any foot can be. */
const STEP_TWIST = 0.5;
const MOST_TWIST = 0.8;
/** Seconds. A foot that the clips keep down for this long is standing, and no step of theirs will put it right. */
const STANDING = 0.45;

/** In legs. A foot that is this high is in the air, whatever the clips have, and does not follow a slope. */
const LIFTED = 0.25;
/** In legs a second, how fast a foot follows a change in the ground, and in seconds, how far ahead it looks for one. */
const CLIMB = 2.5;
const LOOK_AHEAD = 0.1;

/** The input that both feet share in an update. Lengths are in world units. */
export class FootInput {
  deltaTime = 0;
  /** Ignore the last update and do not ease from it, as after a teleport. */
  snap = true;
  /** The same, for the ground's height alone. */
  snapGround = true;
  /** The model's origin, and how far it has gone and turned about the vertical since the last update. */
  readonly origin = new Vector3();
  readonly travel = new Vector3();
  turn = 0;
  /** It goes too fast for a foot's own steps to keep up. */
  isMoving = false;
  /** The share of the legs' pose that gait trees make. */
  gaitWeight = 0;
  /** Whether the feet are held in place. */
  pin = true;
  legLength = 0;
  ankleHeight = 0;
  toesHeight = 0;
  groundBand = 0;
  height: GroundHeight | undefined = undefined;
  weight = 0;
  maxStep = 0;
  maxSlope = 0;
}

/** What a foot carries from one update to the next, in world space. */
export class FootState {
  /** Where the clips had its joints. */
  ankleX = 0;
  ankleZ = 0;
  toesX = 0;
  toesZ = 0;
  /** How far it is held from there, and how far it is held turned about the vertical. */
  offsetX = 0;
  offsetZ = 0;
  twist = 0;
  /** The ground's height under it, smoothed. */
  ground = 0;
  /** Seconds left of a corrective step, which the clips do not have. */
  step = 0;
}

const UP = new Vector3(0, 1, 0);
const probe = new GroundProbe();
const goal = new Goal();
const [hip, swept, toes, point] = [new Vector3(), new Vector3(), new Vector3(), new Vector3()];
const turn = new Quaternion();

/** Pins one foot while it is down, lets it go, and keeps it out of the ground. */
export class Foot {
  readonly state = new FootState();
  /** Set before `plan`: the seconds to the clips' nearest landing or lifting, which are positive while it is down. */
  contact = 0;
  /** From `plan`: the ground's height over the model's floor. */
  rise = 0;
  /** Also from `plan`: how firmly it is down, from 0 to 1, and how far it was raised to stand on the floor. */
  down = 0;
  correction = 0;
  private clearance = 0;
  /** Where the ankle goes, how the foot is to be turned, and the way from the ankle to the toes. */
  private readonly ankle = new Vector3();
  private readonly rotation = new Quaternion();
  private readonly sole = new Vector3();
  /** The way that it is about to go. */
  private readonly ahead = new Vector3();
  /** How far the lower of the ankle and the toes is above its standing height. */
  private height = 0;
  /** From 0 to 1: how much of its movement over the ground is taken out. */
  private pinWeight = 0;
  private readonly reach: LegReach;

  constructor(
    private readonly leg: Leg,
    private readonly limb: Limb,
  ) {
    this.reach = new LegReach(leg);
  }

  /** Works out where the foot goes, from where the clips have it. */
  plan(pose: SkeletonPose, input: FootInput, other: Foot): void {
    const { ankle, leg } = this;
    pose.getWorldPosition(leg.ankle, ankle);
    pose.getWorldPosition(leg.toes, toes);
    pose.getWorldQuaternion(leg.ankle, this.rotation);
    this.sole.subVectors(toes, ankle);
    this.height = Math.min(ankle.y - input.ankleHeight, toes.y - input.toesHeight) - input.origin.y;
    this.reach.measure(pose);
    this.takeSteps(input, other);
    this.pin(input);
    this.lift(input);
    this.meetGround(input);
  }

  /** Bends the leg to put the foot there, once the hips are where they will be. */
  place(pose: SkeletonPose, input: FootInput): void {
    pose.getWorldPosition(this.leg.hip, hip);
    this.raiseHeel();
    this.reach.mostRise = TIPTOE_HEIGHT * input.groundBand - this.clearance;
    this.reach.limit(pose, goal.target.copy(this.ankle));
    goal.weight = 1;
    this.limb.solve(pose, goal);
    pose.setWorldQuaternion(this.leg.ankle, this.rotation);
  }

  private takeSteps(input: FootInput, other: Foot): void {
    const { state } = this;
    if (input.snap) state.offsetX = state.offsetZ = state.twist = state.step = 0;
    const off = Math.sqrt(state.offsetX ** 2 + state.offsetZ ** 2) / input.legLength;
    const isOff = off > STEP_DISTANCE || Math.abs(state.twist) > STEP_TWIST;
    const needsStep = this.contact > STANDING ? isOff : this.contact > 0 && off > DRAG_DISTANCE;
    const mayStep = state.step === 0 && other.contact > 0 && other.state.step === 0 && input.deltaTime > 0;
    if (needsStep && mayStep && !input.isMoving) state.step = STEP_TIME;
    state.step = Math.max(0, state.step - input.deltaTime);
    if (state.step > 0) this.contact = Math.min(this.contact, -Math.min(state.step, STEP_TIME - state.step));
  }

  /** Cancels `pinWeight` of the foot's movement over the ground. The offset that builds up decays once it is released. */
  private pin(input: FootInput): void {
    const { state, ankle, sole } = this;
    const isLow = 1 - smoothstep(by((2 * this.height) / (LIFTED * input.legLength) - 1)).value;
    const inAir = Math.max(0, Math.min(1, -this.contact / TOUCHDOWN));
    const sooner = RELEASE_PER_BAND * inAir * Math.max(0, this.height / input.groundBand - 1);
    this.pinWeight = isLow * smoothstep(by(1 + (this.contact + HOLD_MARGIN - sooner) / HOLD_FADE)).value;
    const travel = Math.sqrt(input.travel.x ** 2 + input.travel.z ** 2);
    // A model that moves on standing feet is being carried, as by a deck, and they go with it.
    const isCarried = this.contact > STANDING && input.isMoving;
    const pinWeight = input.snap || !input.pin ? 0 : this.pinWeight;
    const kept = Math.exp(-RETURN_RATE * (1 - pinWeight) ** RETURN_POWER * input.deltaTime);
    state.twist = Math.max(-MOST_TWIST, Math.min(MOST_TWIST, (state.twist - pinWeight * input.turn) * kept));
    turnAbout(turn, UP, by(state.twist * input.weight));
    this.rotation.premultiply(turn);
    toes.copy(sole.applyQuaternion(turn)).add(ankle);
    // A foot rolls from its heel to its toes, and it is the lower of the two that stays put.
    const onToes = smoothstep(
      by(1 + (input.toesHeight - input.ankleHeight - sole.y) / (HEEL_DOWN * input.groundBand)),
    ).value;
    const movedX =
      (ankle.x - state.ankleX) * (1 - onToes) + (toes.x - state.toesX) * onToes - (isCarried ? input.travel.x : 0);
    const movedZ =
      (ankle.z - state.ankleZ) * (1 - onToes) + (toes.z - state.toesZ) * onToes - (isCarried ? input.travel.z : 0);
    // A gait's feet are to stand still. Any other clip may mean its own to slide, as in a lunge, so there the hold takes
    // out little more than the model's own movement.
    const byModel = 2 * (travel + Math.abs(input.turn) * input.legLength);
    const hold =
      pinWeight * Math.max(input.gaitWeight, Math.min(1, byModel / (Math.sqrt(movedX ** 2 + movedZ ** 2) + 1e-12)));
    const x = (state.offsetX - hold * movedX) * kept;
    const z = (state.offsetZ - hold * movedZ) * kept;
    const share = Math.min(1, (MOST_DISTANCE * input.legLength) / Math.sqrt(x * x + z * z));
    state.offsetX = x * share;
    state.offsetZ = z * share;
    state.ankleX = ankle.x;
    state.ankleZ = ankle.z;
    state.toesX = toes.x;
    state.toesZ = toes.z;
    const lookAhead = input.snap || input.deltaTime === 0 ? 0 : ((1 - this.pinWeight) * LOOK_AHEAD) / input.deltaTime;
    this.ahead.x = movedX * lookAhead;
    this.ahead.z = movedZ * lookAhead;
    ankle.x += state.offsetX * input.weight;
    ankle.z += state.offsetZ * input.weight;
  }

  /** Brings a foot that is down onto the floor, and holds one that swings clear of it. */
  private lift({ groundBand, legLength, weight, maxStep }: FootInput): void {
    const { height, contact, state } = this;
    this.down = this.pinWeight * smoothstep(by(1 + contact / TOUCHDOWN)).value;
    const lowered = height - Math.max(0, height - STANDING_HEIGHT * groundBand) * this.down;
    const step = STEP_HEIGHT * legLength * Math.sin((Math.PI * state.step) / STEP_TIME) ** 2;
    const swing = smoothstep(by(-(contact + SWING_DELAY) / SWING_FADE)).value;
    const least = Math.max(step, SWING_HEIGHT * groundBand * swing);
    const blend = SWING_BLEND * groundBand * swing;
    const overlap = Math.max(0, blend - Math.abs(lowered - least));
    const wanted = Math.max(lowered, least) + (overlap > 0 ? (overlap * overlap) / (4 * blend) : 0);
    this.correction = Math.min(wanted - height, maxStep) * weight;
    this.clearance = wanted;
    this.ankle.y += this.correction;
  }

  /** Raises or lowers the foot by the ground's height over the model's floor, and lays it on the slope. */
  private meetGround(input: FootInput): void {
    const { state, ankle } = this;
    const { origin, legLength } = input;
    this.rise = 0;
    if (!input.height) return;
    probe.ankle.copy(ankle);
    probe.toes.addVectors(ankle, this.sole);
    scale(probe.ahead.copy(this.ahead), by(Math.min(1, legLength / 2 / lengthOf(this.ahead).value))).add(probe.toes);
    probe.span = legLength / 10;
    const isFound = probe.measure(input.height);
    if (!isFound) probe.heightUnder = probe.heightAhead = origin.y;
    const { heightUnder, heightAhead } = probe;
    const most = input.snapGround ? Number.MAX_VALUE : CLIMB * legLength * input.deltaTime + Math.abs(input.travel.y);
    const eased = state.ground + Math.max(-most, Math.min(most, heightAhead - state.ground));
    // A foot in the air may take its time, so long as it is not in the ground.
    const lowest = heightUnder - (1 - this.pinWeight) * Math.max(0, this.height);
    state.ground = Math.max(origin.y - input.maxStep, Math.min(origin.y + input.maxStep, Math.max(eased, lowest)));
    this.rise = (state.ground - origin.y) * input.weight;
    ankle.y += this.rise;
    if (!isFound || probe.normal.y === 1) return;
    const slope = Math.acos(probe.normal.y);
    const tilt =
      Math.min(slope, input.maxSlope) * (1 - smoothstep(by(this.height / (LIFTED * legLength))).value) * input.weight;
    turnAbout(turn, normalize(point.crossVectors(UP, probe.normal)), by(tilt));
    this.rotation.premultiply(turn);
    this.sole.applyQuaternion(turn);
  }

  /** A foot that is left behind rolls onto its toes, before its knee would lock. */
  private raiseHeel(): void {
    const { ankle, sole } = this;
    const excess = distance(hip, ankle).value - this.reach.freeLength;
    if (excess <= 0 || sole.x ** 2 + sole.z ** 2 === 0) return;
    normalize(point.crossVectors(UP, sole));
    // How much nearer the hip the ankle comes for each radian.
    const gain = dot(swept.crossVectors(sole, point), normalize(toes.subVectors(hip, ankle))).value;
    const room = HEEL_RISE * smoothstep(by(gain / lengthOf(sole).value)).value;
    if (!(room > 0)) return;
    turnAbout(turn, point, by(room * (1 - Math.exp(-excess / (gain * room)))));
    this.rotation.premultiply(turn);
    ankle.add(sole).sub(sole.applyQuaternion(turn));
  }
}
