import type { LayerView } from '../layer-view.js';
import type { Probe } from '../probe-types.js';
import type { Line } from './dom.js';

/** An animator's parameters, with the flags that are on lit. */
export function parameterLines(layer: LayerView | undefined): Line[] {
  return (layer?.parameters ?? []).map(({ name, type, value }) => {
    const right =
      type === 'float' ? Number(value).toFixed(2) : type === 'trigger' ? (value ? '●' : '○') : String(value);
    return { left: name, right, kind: value === true ? 'on' : type };
  });
}

/** A layer's weight, its running fade, and the weight of each clip in its pose. */
export function weightLines({ name, layer }: Probe): Line[] {
  if (!layer) return [];
  const { weight, normalizedTime, fade, clips } = layer;
  const right = `weight ${weight.toFixed(2)}, time ${normalizedTime.toFixed(2)}`;
  const lines: Line[] = [{ left: name, right, kind: 'layer', fill: weight }];
  for (const clip of clips)
    lines.push({ left: clip.name, right: clip.weight.toFixed(2), kind: 'clip', fill: clip.weight });
  if (fade) {
    const { from, progress } = fade;
    lines.push({ left: `fading from ${from}`, right: `${Math.round(progress * 100)}%`, kind: 'fade', fill: progress });
  }
  return lines;
}
