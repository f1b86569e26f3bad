import { FrameLoop } from 'framechart';
import { MathUtils } from 'three';
import { element } from '../element.js';
import { Army, LONGEST_STEP } from './army.js';
import { Battlefield } from './battlefield.js';
import './crowd.css';
import { Dashboard, SIZES } from './dashboard.js';
import { chase, patrolSpot } from './giant.js';
import { MemberPanel } from './member-panel.js';

const FIRST_SIZE = 10_000;
const FIRST_SIZE_IN_SOFTWARE = 2000;
/** One who lives near the giant's patrol, so that the first chart shown has something to do. */
const FIRST_CHOSEN = 300;

/** The Crowd view: thousands of soldiers on one chart, and a choice of engines to run it. */
export function mount(root: HTMLElement): () => void {
  const scene = element('div', { class: 'crowd-scene' });
  const layout = root.appendChild(element('div', { class: 'crowd' }, scene));
  const field = Battlefield.create(scene, SIZES.max, (spot) => {
    chosen = army.nearest(spot);
  });
  const army = new Army(field?.drawnInSoftware ? FIRST_SIZE_IN_SOFTWARE : FIRST_SIZE);
  const dashboard = new Dashboard(army);
  let chosen = FIRST_CHOSEN;
  let seconds = 0;
  let budget = 10;

  const loop = new FrameLoop({
    maxDelta: LONGEST_STEP,
    update(deltaTime: number): void {
      seconds += deltaTime;
      chase(army.giant, field?.pointedAt() ?? patrolSpot(seconds, army.size), army.size, deltaTime);
      field?.animate(army.giant, deltaTime);
      const milliseconds = army.update(deltaTime, budget);
      if (milliseconds !== undefined) dashboard.record(milliseconds);
    },
    render(_alpha: number, realDeltaTime: number): void {
      // Logic may have two fifths of a frame, so that it still gets somewhere when drawing is what is slow.
      budget = MathUtils.clamp(realDeltaTime * 400, 10, 40);
      army.muster(budget);
      if (chosen >= army.size) chosen = FIRST_CHOSEN;
      dashboard.show();
      member.show(army, chosen);
      field?.draw(army, chosen);
    },
  });

  const member = new MemberPanel(loop);
  scene.append(dashboard.legend);
  if (field)
    scene.append(element('p', { class: 'chip crowd-hint' }, 'Point to lead the giant · drag to pan · scroll to zoom'));
  layout.append(dashboard.controls, member.element);
  loop.start();

  return () => {
    loop.stop();
    member.dispose();
    field?.dispose();
  };
}
