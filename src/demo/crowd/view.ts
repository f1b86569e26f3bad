import { FrameLoop } from 'framechart';
import { MathUtils } from 'three';
import { element } from '../element.js';
import { createStage, type Stage } from '../scene/index.js';
import { Army, LONGEST_STEP, SIZES } from './army.js';
import { Battlefield } from './battlefield.js';
import { Bodies } from './bodies.js';
import './crowd.css';
import { Dashboard } from './dashboard.js';
import type { EngineName } from './engines.js';
import { chase, patrolSpot } from './giant.js';
import { MemberPanel } from './member-panel.js';

const FIRST_SIZE = 10_000;
const FIRST_SIZE_IN_SOFTWARE = 500;
const DETAIL_IN_SOFTWARE = 19;
/** One who lives near the giant's patrol, so that the first chart shown has something to do. */
const FIRST_CHOSEN = 300;

/** What had been chosen when the view was last left. */
let left: { size: number; engineName: EngineName; chosen: number; timeScale: number } | undefined;

/** Whether the processor does the drawing, for want of a graphics card. */
function drawsInSoftware({ renderer }: Stage): boolean {
  const gl = renderer.getContext();
  const info = gl.getExtension('WEBGL_debug_renderer_info');
  return /swiftshader|llvmpipe|software|basic render/i.test(
    gl.getParameter(info?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER),
  );
}

/** The Crowd view: thousands of soldiers on one chart, and a choice of engines to run it. */
export function mount(root: HTMLElement): () => void {
  const scene = element('div', { class: 'crowd-scene' });
  const layout = root.appendChild(element('div', { class: 'crowd' }, scene));
  const stage = createStage(scene, { shadows: false, haze: false, label: 'A crowd of soldiers round a giant' });
  const army =
    stage && drawsInSoftware(stage)
      ? new Army(FIRST_SIZE_IN_SOFTWARE, undefined, new Bodies(SIZES.max, DETAIL_IN_SOFTWARE))
      : new Army(FIRST_SIZE);
  if (left) {
    army.size = left.size;
    army.use(left.engineName);
  }
  const choose = (index: number): void => {
    chosen = index;
    member.element.scrollIntoView({ block: 'nearest' });
  };
  const field = stage && new Battlefield(stage, army, choose);
  const dashboard = new Dashboard(army);
  let chosen = left?.chosen ?? FIRST_CHOSEN;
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
      if (field) field.draw(chosen);
      else army.show();
    },
  });

  const member = new MemberPanel(loop);
  scene.append(dashboard.legend);
  if (field)
    scene.append(element('p', { class: 'chip crowd-hint' }, 'Point to lead the giant · drag to pan · scroll to zoom'));
  layout.append(dashboard.controls, member.element);
  loop.timeScale = left?.timeScale ?? 1;
  loop.start();

  return () => {
    left = { size: army.size, engineName: army.engineName, chosen, timeScale: loop.timeScale };
    loop.stop();
    member.dispose();
    field?.dispose();
  };
}
