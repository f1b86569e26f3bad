import { ANY, checkOptions } from '../../runtime/options.js';
import { type ChartSource, chartsOf } from '../charts.js';
import { COLOURS, drawingRules, type Theme, themeOf } from './colours.js';
import { type Drawing, drawCharts } from './drawing.js';
import { SVG_NAMESPACE, shape, toMarkup } from './shape.js';
import { FONT } from './text.js';

/** The options of `toSvg`. */
export interface SvgOptions {
  /** The default, `auto`, is light, and turns dark in a viewer that prefers it. */
  readonly theme?: Theme;
}

/**
 * Draws a machine, a running target or a controller as a standalone SVG file's text, as the panel draws it.
 * It needs no DOM, and the same chart always gives the same text.
 */
export async function toSvg(source: ChartSource, options?: SvgOptions): Promise<string> {
  checkOptions('toSvg', options, { theme: ANY });
  const theme = themeOf(options?.theme);
  const named = chartsOf(source);
  const { width, height, charts } = (await drawCharts(named, 1.3)) as Drawing;
  // The class keeps the rules to themselves when the text is pasted into a page.
  const scope = `framechart-${theme}`;
  const rules = (colours: 'light' | 'dark'): string => drawingRules(`.${scope}`, COLOURS[colours]);
  const style =
    theme === 'auto' ? `${rules('light')}\n@media (prefers-color-scheme:dark){\n${rules('dark')}}` : rules(theme);
  const attributes = {
    xmlns: SVG_NAMESPACE,
    class: scope,
    width,
    height,
    viewBox: `0 0 ${width} ${height}`,
    role: 'img',
    'font-family': FONT,
    'text-rendering': 'geometricPrecision',
  };
  const parts = [
    shape('title', {}, [`Statechart: ${named.map(({ name }) => name).join(', ')}`]),
    shape('style', {}, [style]),
    shape('rect', { class: 'paper', width, height, rx: 10 }),
    ...charts.map((chart) => chart.shape),
  ];
  return `${toMarkup(shape('svg', attributes, parts))}\n`;
}
