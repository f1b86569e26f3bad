import { FrameLoop } from 'framechart';
import { MathUtils } from 'three';
import { element } from '../element.js';
import { Army } from './army.js';
import { Battlefield } from './battlefield.js';
import './crowd.css';
import { Dashboard, SIZES } from './dashboard.js';
import { chase, patrolSpot } from './giant.js';
import { MemberPanel } from './member-panel.js';

const FIRST_SIZE = 10_000;
/** One who lives near the giant's patrol, so that the first chart shown has something to do. */
const FIRST_CHOSEN = 300;

/** The Crowd view: thousands of soldiers on one chart, and a choice of engines to run it. */
export function mount(root: HTMLElement): () => void {
  const army = new Army(FIRST_SIZE);
  const dashboard = new Dashboard(army);
  let chosen = FIRST_CHOSEN;
  let seconds = 0;
  let budget = 10;

  const loop = new FrameLoop({
    update(deltaTime: number): void {
      seconds += deltaTime;
      chase(army.giant, field?.pointedAt() ?? patrolSpot(seconds, army.size), army.size, deltaTime);
      field?.animate(army.giant, deltaTime);
      const milliseconds = army.update(deltaTime, budget);
      if (milliseconds !== undefined) dashboard.record(milliseconds);
    },
    render(_alpha: number, realDeltaTime: number): void {
      // Logic may have two fifths of a frame, so that it still gets somewhere when drawing is what is slow.
      budget = MathUtils.clamp(realDeltaTime * 400, 10, 50);
      army.muster(budget);
      if (chosen >= army.size) chosen = FIRST_CHOSEN;
      dashboard.show();
      member.show(army, chosen);
      field?.draw(army, chosen);
    },
  });

  const member = new MemberPanel(loop);
  const hint = element('p', { class: 'chip crowd-hint' }, 'Point to lead the giant · drag to pan · scroll to zoom');
  const scene = element('div', { class: 'crowd-scene' }, dashboard.legend, hint);
  root.append(element('div', { class: 'crowd' }, scene, dashboard.controls, member.element));
  const field = Battlefield.create(scene, SIZES.max, (spot) => {
    chosen = army.nearest(spot);
  });
  hint.hidden = !field;
  loop.start();

  return () => {
    loop.stop();
    member.dispose();
    field?.dispose();
  };
}
