import { shape, toElement } from '../diagram/shape.js';
import { type Canvas, ZOOM_STEP } from './canvas.js';
import { button, element, setAttribute, setText } from './dom.js';

/** What the panel needs of a loop. A `FrameLoop` has it. */
export interface PanelLoop {
  paused: boolean;
  timeScale: number;
  step(): void;
}

const SPEEDS = [1, 0.5, 0.25, 0.1];

const ICONS = {
  pause: 'M5.5 3.5v9m5-9v9',
  play: 'M5 3l8 5-8 5z',
  step: 'M3.5 3.5l6 4.5-6 4.5zm9 0v9',
  out: 'M3.5 8h9',
  in: 'M3.5 8h9M8 3.5v9',
  fit: 'M2.5 6V2.5H6m4 0h3.5V6m0 4v3.5H10m-4 0H2.5V10',
  follow: 'M8 4a4 4 0 100 8 4 4 0 000-8V1.5M8 12v2.5M4 8H1.5M12 8h2.5M8 7.9v.2',
  theme: 'M8 2.5a5.5 5.5 0 100 11 5.5 5.5 0 000-11v11m2-10.5v10m1.7-9v8',
};

function icon(name: keyof typeof ICONS): SVGElement {
  return toElement(
    shape('svg', { viewBox: '0 0 16 16', 'aria-hidden': 'true' }, [shape('path', { d: ICONS[name] })]),
    document,
  );
}

/** The buttons for the loop, the camera and the theme. */
export class Toolbar {
  readonly element = element('div', { class: 'tools' });
  private readonly updates: (() => void)[] = [];

  /** `changed` is called after every press. */
  constructor(
    canvas: Canvas,
    loop: PanelLoop | undefined,
    switchTheme: () => void,
    changed: () => void,
    signal: AbortSignal,
  ) {
    const { camera } = canvas;
    const tool = (content: Node | string, name: string, press: () => void): HTMLButtonElement => {
      const pressed = (): void => {
        try {
          press();
        } finally {
          changed();
        }
      };
      return button(content, pressed, signal, name);
    };
    const group = (...buttons: HTMLElement[]): void => this.element.append(element('span', {}, ...buttons));
    if (loop) {
      const pause = tool(icon('pause'), 'Pause', () => {
        loop.paused = !loop.paused;
      });
      const step = tool(icon('step'), 'Step one frame', () => {
        loop.paused = true;
        loop.step();
      });
      const speed = tool('', 'Slow motion', () => {
        loop.timeScale = SPEEDS.find((each) => each < loop.timeScale) ?? 1;
      });
      speed.className = 'speed';
      group(pause, step, speed);
      this.updates.push(() => {
        setAttribute(pause, 'aria-pressed', String(loop.paused));
        setAttribute(pause.querySelector('path') as Element, 'd', loop.paused ? ICONS.play : ICONS.pause);
        setAttribute(speed, 'aria-pressed', String(loop.timeScale < 1));
        setText(speed, `${Number(loop.timeScale.toFixed(2))}×`);
      });
    }
    const follow = tool(icon('follow'), 'Follow the active states', () =>
      camera.setMode(camera.mode === 'follow' ? 'free' : 'follow'),
    );
    this.updates.push(() => setAttribute(follow, 'aria-pressed', String(camera.mode === 'follow')));
    group(
      tool(icon('out'), 'Zoom out', () => camera.zoomBy(1 / ZOOM_STEP)),
      tool(icon('in'), 'Zoom in', () => camera.zoomBy(ZOOM_STEP)),
      tool(icon('fit'), 'Fit the whole chart', () => camera.setMode('fit')),
      follow,
    );
    const labels = tool('Labels', 'Labels: events, guards and actions', () => canvas.switchLabels());
    labels.className = 'labels';
    this.updates.push(() => setAttribute(labels, 'aria-pressed', String(canvas.labels)));
    canvas.element.append(labels);
    group(tool(icon('theme'), 'Switch between light and dark', switchTheme));
  }

  /** Catches up with the loop and the camera, which others may change too. */
  refresh(): void {
    for (const update of this.updates) update();
  }
}
