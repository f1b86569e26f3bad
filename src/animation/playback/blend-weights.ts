import type { GraphTree } from '../../controller/graph.js';

// Each rule writes one weight a child into `out`, which starts as zeros, from the parameters in `values`.

const TURN = 2 * Math.PI;
/** How much an angle counts against a magnitude in freeform directional blending. */
const ANGLE_SCALE = 2;

function signedAngle(radians: number): number {
  return radians - TURN * Math.round(radians / TURN);
}

function normalize(out: Float64Array): boolean {
  let total = 0;
  for (let i = 0; i < out.length; i++) total += out[i];
  if (total > 0) for (let i = 0; i < out.length; i++) out[i] /= total;
  return total > 0;
}

function linear({ x, parameters }: GraphTree, values: Float64Array, out: Float64Array): void {
  const p = values[parameters[0]];
  let below = -1;
  let above = -1;
  for (let i = 0; i < x.length; i++) {
    if (x[i] <= p && (below < 0 || x[i] > x[below])) below = i;
    if (x[i] > p && (above < 0 || x[i] < x[above])) above = i;
  }
  if (below < 0 || above < 0) {
    out[Math.max(below, above)] = 1;
    return;
  }
  out[above] = (p - x[below]) / (x[above] - x[below]);
  out[below] = 1 - out[above];
}

function simpleDirectional({ x, y, angle, parameters }: GraphTree, values: Float64Array, out: Float64Array): void {
  const px = values[parameters[0]];
  const py = values[parameters[1]];
  const heading = Math.atan2(py, px);
  let origin = -1;
  let left = -1;
  let right = -1;
  let leftTurn = Infinity;
  let rightTurn = -Infinity;
  for (let i = 0; i < x.length; i++) {
    if (x[i] === 0 && y[i] === 0) {
      if (origin < 0) origin = i;
      continue;
    }
    const turn = (angle[i] - heading + TURN) % TURN;
    if (turn < leftTurn) {
      left = i;
      leftTurn = turn;
    }
    if (turn > rightTurn) {
      right = i;
      rightTurn = turn;
    }
  }
  let reach = 0;
  if (left >= 0) {
    const determinant = x[right] * y[left] - y[right] * x[left];
    if (determinant > 1e-12) {
      out[right] = Math.max(0, (px * y[left] - py * x[left]) / determinant);
      out[left] = Math.max(0, (x[right] * py - y[right] * px) / determinant);
    } else {
      // The flanking children are half a turn or more apart, so no mix of them reaches the point: project onto each.
      out[right] = Math.max(0, (px * x[right] + py * y[right]) / (x[right] ** 2 + y[right] ** 2)) || 0;
      out[left] = Math.max(0, (px * x[left] + py * y[left]) / (x[left] ** 2 + y[left] ** 2)) || 0;
    }
    out[right] = Math.min(out[right], 1e30);
    out[left] = Math.min(out[left], 1e30);
    reach = left === right ? out[left] : out[left] + out[right];
  }
  if (reach >= 1) normalize(out);
  else if (origin >= 0) out[origin] = 1 - reach;
  else for (let i = 0; i < out.length; i++) out[i] += (1 - reach) / out.length;
}

/** Johansen's gradient bands, on the plane or in polar space. */
function freeform(tree: GraphTree, values: Float64Array, out: Float64Array): void {
  const { x, y, angle, radius, parameters } = tree;
  const polar = tree.type === 'freeformDirectional';
  const px = values[parameters[0]];
  const py = values[parameters[1]];
  const magnitude = Math.sqrt(px * px + py * py);
  const heading = Math.atan2(py, px);
  let nearest = 0;
  for (let i = 0; i < x.length; i++) {
    const toPoint = magnitude > 0 && radius[i] > 0 ? signedAngle(heading - angle[i]) : 0;
    let weight = 1;
    for (let j = 0; j < x.length && weight > 0; j++) {
      if (x[j] === x[i] && y[j] === y[i]) {
        if (j < i) weight = 0;
        continue;
      }
      let ux = px - x[i];
      let uy = py - y[i];
      let vx = x[j] - x[i];
      let vy = y[j] - y[i];
      if (polar) {
        const mean = (radius[i] + radius[j]) / 2;
        let between = signedAngle(angle[j] - angle[i]);
        if (radius[j] === 0) between = toPoint;
        else if (radius[i] === 0) between = magnitude > 0 ? signedAngle(heading - angle[j]) : 0;
        // Opposite children are half a turn apart either way round: go by the side that the point is on.
        else if (Math.abs(between) > Math.PI - 1e-9) between = toPoint < 0 ? -Math.PI : Math.PI;
        ux = (magnitude - radius[i]) / mean;
        uy = ANGLE_SCALE * toPoint;
        vx = (radius[j] - radius[i]) / mean;
        vy = ANGLE_SCALE * between;
      }
      const band = 1 - (ux * vx + uy * vy) / (vx * vx + vy * vy);
      if (band < weight) weight = band;
    }
    out[i] = Math.max(0, weight);
    if ((px - x[i]) ** 2 + (py - y[i]) ** 2 < (px - x[nearest]) ** 2 + (py - y[nearest]) ** 2) nearest = i;
  }
  if (!normalize(out)) out[nearest] = 1;
}

/** Writes the weight of each of a tree's children into `out`. None is negative, and all but direct ones total 1. */
export function blendWeights(tree: GraphTree, values: Float64Array, out: Float64Array): void {
  if (out.length === 0) return;
  for (let i = 0; i < out.length; i++) out[i] = 0;
  if (tree.type === '1d') linear(tree, values, out);
  else if (tree.type === 'simpleDirectional') simpleDirectional(tree, values, out);
  else if (tree.type !== 'direct') freeform(tree, values, out);
  else {
    for (let i = 0; i < out.length; i++) out[i] = Math.max(0, values[tree.parameters[i]]);
    if (tree.normalize) normalize(out);
  }
}
