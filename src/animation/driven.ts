import type { AnimatorAdapter, Heard, PlayFromStart, Playing } from '../runtime/link/animator-adapter.js';
import type { Json } from '../runtime/saves/plain-json.js';
import type { AnimatorCore } from './animator-core.js';
import type { LayerPlayer } from './playback/layer-player.js';
import { SETTERS, type Span } from './playback/parameters.js';

/** The calls of an animator that a chart makes. */
interface Calls
  extends Record<(typeof SETTERS)[keyof typeof SETTERS] | 'resetTrigger', (name: never, value: never) => void> {
  crossFade(state: never, seconds: number, options: never): void;
}

/** How a chart drives an animator: it plays a frame in steps, and stops at each clip event for the chart to handle it. */
export class DrivenAnimator implements AnimatorAdapter {
  driver: object | undefined = undefined;
  readonly heard: Heard[] = [];
  deltaTime = 0;
  progress = 0;
  length = 0;
  /** The layers' conditions are to be read: the frame is new, or the chart has played or set something. */
  private needsPoll = false;

  constructor(
    private readonly core: AnimatorCore,
    private readonly calls: Calls,
  ) {}

  setDriver(driver: object | undefined): void {
    this.driver = driver;
  }

  checkPlay(playing: Playing): void {
    this.core.locate(playing.state, playing.layer);
    this.core.checkVisit(this.core.located, playing);
  }

  checkSet(name: string): void {
    this.core.playback.parameters.find(name);
  }

  play(playing: PlayFromStart, cue: string): void {
    this.calls.crossFade(playing.state as never, playing.fade ?? 0, playing as never);
    this.core.locate(playing.state, playing.layer).current.cue = cue;
    this.needsPoll = true;
  }

  forget(cue: string): void {
    for (const { current, source } of this.core.playback.players) {
      if (current.cue === cue) current.cue = undefined;
      if (source.cue === cue) source.cue = undefined;
    }
    const { heard } = this;
    for (let i = heard.length - 1; i >= 0; i--) if (heard[i].cue === cue) heard.splice(i, 1);
  }

  set(name: string, value: unknown): void {
    const { parameters, graph } = this.core.playback;
    const { type } = graph.parameters[parameters.find(name)];
    this.calls[type === 'trigger' && !value ? 'resetTrigger' : SETTERS[type]](name as never, value as never);
    this.needsPoll = true;
  }

  measure(cue: string, { state, layer }: Playing): boolean {
    let player: LayerPlayer;
    try {
      player = this.core.locate(state, layer);
    } catch {
      // `replace` has taken the state away, and has said so.
      return false;
    }
    const head =
      player.fade.active && player.source.cue === cue && player.current.cue !== cue ? player.source : player.current;
    if (head.cue !== cue || this.core.status === 'disposed') return false;
    player.pace(head);
    this.progress = head.time;
    this.length = head.length / this.core.playback.speed;
    return true;
  }

  beginFrame({ deltaTime }: Span): void {
    const { core } = this;
    core.mayBegin('FSMRun');
    core.deltaTime = deltaTime;
    core.announcer.heard = this.heard;
    core.prepare();
    core.playback.damp(core);
    this.needsPoll = true;
  }

  lookAhead(): void {
    const { playback, status } = this.core;
    this.deltaTime = Infinity;
    if (status === 'disposed') return;
    if (this.needsPoll) playback.open();
    this.needsPoll = false;
    for (let i = 0; i < playback.players.length; i++) {
      playback.players[i].lookAhead(true);
      this.deltaTime = Math.min(this.deltaTime, playback.players[i].calm / playback.speed || 0);
    }
  }

  advance(): void {
    if (this.core.status !== 'disposed') this.core.playback.run(this);
  }

  endFrame(): void {
    const { core } = this;
    if (this.needsPoll && core.status !== 'disposed') {
      core.playback.open();
      core.playback.consume();
    }
    core.announcer.heard = undefined;
    core.finish();
  }

  checkIdle(): void {}

  skip(_frame: Span): boolean {
    return false;
  }

  endSkip(): boolean {
    return false;
  }

  save(): Json {
    return this.core.save() as unknown as Json;
  }

  planRestore(saved: unknown): () => void {
    return this.core.planRestore(saved);
  }
}
