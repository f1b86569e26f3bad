import { fingerprint } from './sim/checkpoint.js';
import type { Session } from './sim/session.js';

/** Notices what is done to a fight between its steps, by a click in the panel, an inspector or the console. */
export class TamperCheck {
  private step = 0;
  private facts: unknown[] = [];
  private requests: unknown[] = [];

  constructor(private readonly session: Session) {
    this.accept();
  }

  /** Takes the fight as it now is for the game's own doing. */
  accept(): void {
    const { fight, step } = this.session;
    const { charts, fighters, hero } = fight;
    this.step = step;
    const clips = [...fighters.map(({ animator }) => animator.current().name), hero.animator.current(1).name];
    this.facts = [fingerprint(fight), ...charts.flatMap((chart) => [chart.value, chart.timeInState]), ...clips];
    this.requests = charts.map((chart) => chart.nextState);
  }

  /** What has been done since the last call of either method. A recording can hold a `request`, and not an `edit`. */
  find(): 'edit' | 'request' | undefined {
    const { step, facts, requests } = this;
    this.accept();
    if (step !== this.step) return undefined;
    if (facts.some((fact, index) => fact !== this.facts[index])) return 'edit';
    return requests.some((request, index) => request !== this.requests[index]) ? 'request' : undefined;
  }
}
