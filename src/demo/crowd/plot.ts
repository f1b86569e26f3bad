import { element } from '../element.js';

const SAMPLES = 180;
const LEAST = 0.02;
const MOST = 1000;
const FRAME_BUDGET = 1000 / 60;
const LABEL_WIDTH = 50;

/** A scrolling bar chart of milliseconds. Its scale is logarithmic, since the engines are a hundred times apart. */
export class Plot {
  readonly canvas = element('canvas', {
    class: 'crowd-plot',
    role: 'img',
    'aria-label': 'Logic time of the latest frames',
    'data-testid': 'plot',
  });
  private readonly samples: { milliseconds: number; colour: string }[] = [];

  /** Adds a frame's time at the right, and redraws. */
  add(milliseconds: number, colour: string): void {
    if (this.samples.push({ milliseconds, colour }) > SAMPLES) this.samples.shift();
    const { canvas, samples } = this;
    const { clientWidth: width, clientHeight: height } = canvas;
    const pen = canvas.getContext('2d');
    if (!pen) return;
    // Setting the size also clears it.
    canvas.width = width * devicePixelRatio;
    canvas.height = height * devicePixelRatio;
    pen.scale(devicePixelRatio, devicePixelRatio);
    const yOf = (time: number): number =>
      height * (1 - Math.log(Math.max(time, LEAST) / LEAST) / Math.log(MOST / LEAST));

    const bar = (width - LABEL_WIDTH) / SAMPLES;
    samples.forEach((sample, index) => {
      const top = Math.min(yOf(sample.milliseconds), height - 1);
      pen.fillStyle = sample.colour;
      pen.fillRect(width - (samples.length - index) * bar, top, bar + 0.5, height - top);
    });

    pen.font = '10px system-ui, sans-serif';
    pen.textAlign = 'right';
    pen.textBaseline = 'middle';
    for (const time of [0.1, 1, 10, 100]) {
      pen.fillStyle = '#97a4b9';
      pen.fillText(`${time} ms`, LABEL_WIDTH - 6, yOf(time));
      pen.fillStyle = '#97a4b933';
      pen.fillRect(LABEL_WIDTH, Math.round(yOf(time)), width, 1);
    }
    pen.fillStyle = '#e8edf5';
    for (let x = LABEL_WIDTH; x < width; x += 7) pen.fillRect(x, Math.round(yOf(FRAME_BUDGET)), 3, 1);
    pen.textAlign = 'left';
    pen.fillText('one frame at 60 Hz', LABEL_WIDTH + 4, yOf(FRAME_BUDGET) - 6);
  }
}
