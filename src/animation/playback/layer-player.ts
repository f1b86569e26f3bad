import type { GraphLink, GraphNode, GraphState, ParameterTest, StateGraph } from '../../controller/graph.js';
import { MAX_TRANSITIONS } from '../../runtime/errors.js';
import { SAME_INSTANT } from '../../runtime/time/seconds.js';
import type { Announcer } from './events.js';
import { Fade, type FadeSettings, type TransitionOrigin } from './fade.js';
import type { LayerOwner } from './layer-machine.js';
import { LayerRunner } from './layer-runner.js';
import type { Parameters, Span } from './parameters.js';
import { Playhead, SAME_POINT, type Visit } from './playhead.js';
import type { LayerClock, PlayingLayer } from './playing-layer.js';

/** Entry and Exit routes that one transition may follow, far below the Runner's limit for a cycle. */
const MOST_ROUTES = 200;
/** The greatest rate, in passes a second. It keeps normalised time small enough for a float to tell passes apart. */
const FASTEST = 1e6;

/** How the state that the machine is about to enter begins. */
interface StateEntry extends FadeSettings, Visit {
  /** The transition belongs to the state that is fading out, which therefore stays the fade's source. */
  readonly fromSource: boolean;
}

const CUT: StateEntry = {
  duration: 0,
  time: 0,
  interruption: 'none',
  ordered: false,
  list: 'call',
  rank: 0,
  fromSource: false,
};

/** What blocked a transition: a condition that failed, the running fade, or an exit time that has not been reached. */
export type Hindrance = ParameterTest | 'fade' | 'exitTime';

/**
 * Runs one layer's XState machine and keeps its time. The machine decides which state is current; this answers its
 * guards, and splits each update at exit times and at the ends of fades, so that the step size changes nothing.
 */
export class LayerPlayer implements LayerOwner, LayerClock {
  readonly runner: LayerRunner;
  current = new Playhead();
  /** The state being left, while a fade runs. */
  source = new Playhead();
  readonly fade = new Fade();
  /** The state of the last `enter` event. */
  announced: GraphState | undefined = undefined;
  /** A state has been entered since then, and its `exit` and `enter` events have yet to be queued. */
  unannounced = false;
  /** Seconds of this update already played, and the seconds being played now. */
  elapsed = 0;
  span = 0;
  /** Seconds until the next exit time that could start a transition. See `lookAhead`. */
  untilExitTime = 0;
  /** Seconds until the next exit time, clip event or end of a fade, if nothing is changed. See `lookAhead`. */
  calm = 0;
  /** Seconds played since the layer's machine last ran a frame. Its next frame gets them all. */
  unpolled = 0;
  /** By link id, what last blocked each transition, and at what normalised time. It is kept only for an inspector. */
  hindrances: { causes: (Hindrance | undefined)[]; times: Float64Array } | undefined = undefined;
  private entry = CUT;
  /** The transition and routes taken on the way to the next state. */
  private readonly taken: GraphLink[] = [];
  /** Triggers that this layer has used. Other layers still see them until the update ends. */
  private readonly used: number[] = [];
  /** A transition has started in this update. */
  private switched = false;
  /** Time has just advanced, so an exit time that recurs may have been reached at this instant. */
  private moved = false;
  /** Seconds. A step that ends this little short of `untilExitTime` counts as reaching it. */
  private exitTolerance = 0;
  /** The result of `measure`. Returning it would allocate: see unboxed.ts. */
  private length = 0;

  constructor(
    readonly chart: StateGraph,
    /** Its own layer, and then the layers that are synced to that one. */
    readonly layers: readonly PlayingLayer[],
    readonly parameters: Parameters,
    private readonly announcer: Announcer,
  ) {
    for (const layer of layers) layer.clock = this;
    this.runner = new LayerRunner(chart, this);
  }

  /** Sends the machine straight to a state or sub-machine. */
  play(node: GraphNode, duration: number, { time, loop, speed, rootMotion, inertial }: Visit): void {
    this.entry = { ...CUT, duration, time, loop, speed, rootMotion, inertial };
    this.runner.play(node);
  }

  /** Opens an update: takes the transition, if any, that the parameters call for. */
  begin(): void {
    this.elapsed = 0;
    this.switched = this.moved = false;
    if (!this.current.state) return;
    this.announce();
    this.poll();
  }

  /** Plays `deltaTime` seconds, taking the transitions that fall due on the way. */
  advance({ deltaTime }: Span): void {
    if (!this.current.state) return;
    const { fade, layers } = this;
    const values = this.parameters.posed;
    for (let stops = 0, last = false; !last; stops++) {
      const left = deltaTime - this.elapsed;
      this.lookAhead(false, stops < MAX_TRANSITIONS);
      const fadeLeft = fade.active ? Math.max(0, fade.duration - fade.elapsed) : Number.MAX_VALUE;
      this.span = Math.max(0, Math.min(left, this.untilExitTime, fadeLeft));
      // A remainder that is only rounding error joins this step, so that no state starts in it.
      last = this.span >= left - SAME_INSTANT;
      if (last) this.span = Math.max(0, left);
      const due = this.untilExitTime - this.exitTolerance <= this.span;

      // This waits for the blend's first step, since until then the game may still set the target's parameters.
      if (fade.inertial && fade.elapsed === 0 && this.span > 0)
        for (const layer of layers) layer.freezer?.measureOffset();
      this.current.advance(this, values);
      if (fade.active) this.source.advance(this, values);
      for (let i = 0; i < layers.length; i++) layers[i].follow();
      this.elapsed += this.span;
      this.unpolled += this.span;
      this.moved = this.span > 0;
      const faded = fadeLeft - this.span <= SAME_INSTANT;
      if (faded) {
        fade.end();
        this.queueEvent('fadeEnd', this.current.state);
      } else if (fade.active) {
        fade.elapsed += this.span;
        fade.updateWeight();
      }
      // The end of a fade may unblock a transition whose exit time falls at the same instant.
      if (stops < MAX_TRANSITIONS && (due || faded)) this.poll();
    }
    this.moved = false;
  }

  /** Sets the playheads' rates and `untilExitTime`. With `events`, it sets `calm` too. */
  lookAhead(events: boolean, exits = true): void {
    const { fade, current, source, layers } = this;
    this.untilExitTime = this.calm = Infinity;
    this.exitTolerance = 0;
    if (!current.state) return;
    this.pace(current);
    if (fade.active) this.pace(source);
    if (exits) {
      this.watch(this.chart.anyState, 'any', current);
      this.watch(current.state.links, 'destination', current);
      if (fade.active) this.watch(source.state.links, 'source', source);
    }
    if (!events) return;
    current.until = this.untilExitTime;
    source.until = fade.active ? fade.duration - fade.elapsed : Infinity;
    for (let i = 0; i < layers.length; i++) {
      layers[i].watch(current);
      if (fade.active && !fade.frozen) layers[i].watch(source);
    }
    this.calm = Math.min(current.until, source.until);
  }

  /** Resets the triggers that this layer has used. */
  consume(): void {
    while (this.used.length > 0) this.parameters.values[this.used.pop() as number] = 0;
    this.elapsed = 0;
    this.switched = false;
  }

  /** Seconds a pass of a state takes at its speed, or at speed 1 if it stands still. */
  passTime({ state, speed: own }: Playhead): number {
    const { values } = this.parameters;
    const speed = Math.abs(own * state.speed * (state.speedParameter < 0 ? 1 : values[state.speedParameter]));
    this.measure(state, values);
    return Math.min(this.length / (speed || 1), 1e9) || 0;
  }

  ready(link: GraphLink): boolean {
    return this.allows(link, link.from ? 'destination' : 'any', this.current);
  }

  readyFromSource(link: GraphLink, late: boolean): boolean {
    const { active, interruption } = this.fade;
    if (!active || link.from !== this.source.state || late !== (interruption === 'destinationThenSource')) return false;
    return this.allows(link, 'source', this.source);
  }

  open(link: GraphLink): boolean {
    // A layer starts in its default state, and a route is followed once at most, so that routes cannot cycle.
    if (!this.current.state || this.taken.includes(link) || this.taken.length > MOST_ROUTES) return false;
    return this.recordHindrance(link, this.failedTest(link), this.current);
  }

  start(link: GraphLink, fromSource: boolean): void {
    const { interruption, ordered, rank, offset, inertial } = link;
    const unit = link.normalizedDuration ? this.passTime(fromSource ? this.source : this.current) : 1;
    const list = link.from ? 'source' : 'any';
    this.entry = {
      duration: link.duration * unit,
      time: offset,
      interruption,
      ordered,
      list,
      rank,
      inertial,
      fromSource,
    };
    this.taken.push(link);
    this.switched = true;
  }

  follow(link: GraphLink): void {
    this.taken.push(link);
  }

  enter(state: GraphState): void {
    const { fade, entry } = this;
    this.entry = CUT;
    for (const link of this.taken.splice(0)) {
      for (const test of link.tests) if (test.trigger) this.used.push(test.parameter);
    }
    if (entry.duration > SAME_INSTANT) {
      if (fade.active || entry.inertial) this.freeze(entry.inertial === true);
      if (!entry.fromSource) [this.source, this.current] = [this.current, this.source];
      fade.begin(entry, fade.active);
    } else {
      fade.end();
    }
    this.current.start(state, entry, this.parameters.posed);
    this.unpolled = 0;
    this.unannounced = true;
  }

  /** Stores each layer's present pose for a fade to start from. With `moving`, it stores the pose's velocity too. */
  private freeze(moving: boolean): void {
    if (moving) for (const head of this.fade.active ? [this.current, this.source] : [this.current]) this.pace(head);
    for (const layer of this.layers) layer.freezer?.freeze(moving);
  }

  private poll(): void {
    try {
      this.runner.poll(this);
    } catch (error) {
      // An inspector's error must not leave the update half done.
      this.announcer.errors.push(error);
    }
    this.announce();
  }

  private announce(): void {
    if (!this.unannounced) return;
    if (this.announced) this.queueEvent('exit', this.announced);
    this.announced = this.current.state;
    this.unannounced = false;
    this.queueEvent('enter', this.announced);
  }

  private queueEvent(type: 'enter' | 'exit' | 'fadeEnd', { name, path, tag }: GraphState): void {
    if (this.announcer.unheard) return;
    const event = {
      name,
      state: name,
      path,
      tag,
      layer: this.layers[0].layer.index,
      elapsed: this.announcer.timeOf(this.elapsed),
    };
    this.announcer.queue.push(
      type === 'fadeEnd' ? { type, ...event, from: this.source.state.name } : { type, ...event },
    );
  }

  /** Sets `length` to the seconds that a pass of a state takes at speed 1. */
  private measure(state: GraphState, values: Float64Array): void {
    const { layers } = this;
    this.length = 0;
    for (let i = 0; i < layers.length; i++) {
      const { mixes, weight, layer } = layers[i];
      if (i > 0 && !layer.definition.sync?.timing) continue;
      const mix = mixes[state.index];
      mix.weigh(values, this.parameters);
      this.length += (mix.length - this.length) * (i === 0 ? 1 : weight);
    }
  }

  /** Sets a playhead's rate and length. */
  pace(head: Playhead): void {
    const values = this.parameters.posed;
    const { state } = head;
    if (head.stage === 'new') head.chooseDirection(values);
    const speed = head.speed * state.speed * (state.speedParameter < 0 ? 1 : values[state.speedParameter]);
    this.measure(state, values);
    const rate = ((head.reversed ? -speed : speed) * this.layers[0].mixes[state.index].direction) / this.length;
    head.rate = Math.max(-FASTEST, Math.min(FASTEST, rate)) || 0;
    // As one conditional expression, this would allocate: see unboxed.ts.
    head.length = Infinity;
    if (rate > 0) head.length = this.length / Math.abs(speed);
  }

  /** Shortens `untilExitTime` to the first exit time in a list whose transition nothing else blocks. */
  private watch(links: readonly GraphLink[], origin: TransitionOrigin, head: Playhead): void {
    for (let i = 0; i < links.length; i++) {
      const link = links[i];
      if (link.exitTime < 0 || !this.fade.admits(link, origin) || this.failedTest(link)) continue;
      head.lookAhead(link);
      if (head.until >= this.untilExitTime) continue;
      this.untilExitTime = head.until;
      this.exitTolerance = SAME_POINT / Math.abs(head.rate);
    }
  }

  private allows(link: GraphLink, origin: TransitionOrigin, head: Playhead): boolean {
    const timed = link.exitTime >= 0;
    let cause: Hindrance | undefined = this.failedTest(link);
    // Only one transition with no exit time starts in an update. Any more must be due by their exit times.
    if (!cause && (!this.fade.admits(link, origin) || (this.switched && !timed))) cause = 'fade';
    if (!cause && timed && !head.passed(link, this.moved)) cause = 'exitTime';
    return this.recordHindrance(link, cause, head);
  }

  private recordHindrance(link: GraphLink, cause: Hindrance | undefined, head: Playhead): boolean {
    if (cause && this.hindrances) {
      this.hindrances.causes[link.id] = cause;
      this.hindrances.times[link.id] = head.time;
    }
    return !cause;
  }

  private failedTest({ tests }: GraphLink): ParameterTest | undefined {
    const { parameters } = this;
    for (let i = 0; i < tests.length; i++) {
      const test = tests[i];
      if (!parameters.holds(test)) return test;
      if (!test.trigger) continue;
      if (this.used.includes(test.parameter) || parameters.expiresWithin(test.parameter, this.elapsed)) return test;
    }
    return undefined;
  }
}
