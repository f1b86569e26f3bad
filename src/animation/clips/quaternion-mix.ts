/**
 * Spherical interpolation in flat arrays, as three.js does it. The amount is a field rather than an argument,
 * because V8 allocates a box for each fraction passed to a function that it does not inline.
 */
class QuaternionMix {
  amount = 0.5;

  /** Turns the quaternion at `into[i]` toward the one at `toward[j]`, by `amount`. */
  apply(into: Float64Array, i: number, toward: Float64Array, j: number): void {
    const x = into[i];
    const y = into[i + 1];
    const z = into[i + 2];
    const w = into[i + 3];
    if (x === toward[j] && y === toward[j + 1] && z === toward[j + 2] && w === toward[j + 3]) return;
    const dot = x * toward[j] + y * toward[j + 1] + z * toward[j + 2] + w * toward[j + 3];
    const cosine = Math.abs(dot);
    let t = this.amount;
    let s = 1 - t;
    if (cosine < 0.9995) {
      const angle = Math.acos(cosine);
      s = Math.sin(s * angle);
      t = Math.sin(t * angle);
    }
    if (dot < 0) t = -t;
    const mx = x * s + toward[j] * t;
    const my = y * s + toward[j + 1] * t;
    const mz = z * s + toward[j + 2] * t;
    const mw = w * s + toward[j + 3] * t;
    const scale = 1 / (Math.sqrt(mx * mx + my * my + mz * mz + mw * mw) || 1);
    into[i] = mx * scale;
    into[i + 1] = my * scale;
    into[i + 2] = mz * scale;
    into[i + 3] = mw * scale;
  }
}

/** The one instance. Set `amount`, then call `apply`. */
export const quaternionMix: QuaternionMix = new QuaternionMix();
