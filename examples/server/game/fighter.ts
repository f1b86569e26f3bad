import type { Saved } from 'framechart';
import { TICK } from './command.js';

/** The radius of the field, in metres. */
export const FIELD = 10;

/** What every fighter is outside its chart. It is plain numbers, so that a copy is a save. */
export interface Body {
  x: number;
  y: number;
  health: number;
  /** The damage of the latest blow to reach it. */
  incoming: number;
}

/** A fighter at one tick. A chart's save leaves out its owner, so the body is saved beside it. */
export interface FighterSave<B extends Body> {
  readonly body: B;
  readonly chart: Saved;
}

/** The part of a Runner that every fighter uses. */
interface Chart {
  readonly curState: string;
  FSMRun(deltaTime: number): void;
  send(event: { type: 'struck' }): void;
  save(): Saved;
  restore(saved: Saved): void;
}

/** JavaScript engines differ on `Math.hypot` in the last bit, and agree on `Math.sqrt`. */
export function length(x: number, y: number): number {
  return Math.sqrt(x * x + y * y);
}

/** A body on the field, and the chart that drives it. */
export abstract class Fighter<B extends Body = Body> {
  abstract body: B;
  abstract readonly chart: Chart;

  get health(): number {
    return this.body.health;
  }

  /** Runs the chart for one tick, and its animator with it. */
  run(): void {
    this.chart.FSMRun(TICK);
  }

  save(): FighterSave<B> {
    return { body: { ...this.body }, chart: this.chart.save() };
  }

  /** No entry or exit action runs, and the chart's timers and clips go on from where they were. */
  restore({ body, chart }: FighterSave<B>): void {
    this.chart.restore(chart);
    this.body = { ...body };
  }

  /** The chart decides whether the blow is blocked, dodged or felt. */
  receive(damage: number): void {
    this.body.incoming = damage;
    this.chart.send({ type: 'struck' });
  }

  bleed(): void {
    this.body.health = Math.max(0, this.body.health - this.body.incoming);
  }

  distanceTo({ body }: Fighter): number {
    return length(body.x - this.body.x, body.y - this.body.y);
  }

  /** Goes so many metres in a direction of any length, and stays on the field. */
  travel(x: number, y: number, metres: number): void {
    const { body } = this;
    const scale = metres / (length(x, y) || 1);
    body.x += x * scale;
    body.y += y * scale;
    const overshoot = Math.max(1, length(body.x, body.y) / FIELD);
    body.x /= overshoot;
    body.y /= overshoot;
  }
}
