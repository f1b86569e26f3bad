/** Above this cosine of half the angle between two turns, the series below is within 1e-8 of the sines that it stands for. */
const NEAR = 0.95;
/** With x = cos θ - 1, sin(tθ) / sin θ is t (1 + b₁ (1 + b₂ (1 + ...))), where bᵢ = x (t² - i²) / (i (2i + 1)). */
const [B1, B2, B3, B4] = [1 / 3, 1 / 10, 1 / 21, 1 / 36];

/**
 * Spherical interpolation in flat arrays, as three.js does it. The amount is a field rather than an argument,
 * which would allocate: see unboxed.ts.
 */
class QuaternionMix {
  amount = 0;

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
    if (cosine > NEAR) {
      const c = cosine - 1;
      const ss = s * s;
      const tt = t * t;
      s *= 1 + c * B1 * (ss - 1) * (1 + c * B2 * (ss - 4) * (1 + c * B3 * (ss - 9) * (1 + c * B4 * (ss - 16))));
      t *= 1 + c * B1 * (tt - 1) * (1 + c * B2 * (tt - 4) * (1 + c * B3 * (tt - 9) * (1 + c * B4 * (tt - 16))));
    } else {
      const angle = Math.acos(cosine);
      const sine = Math.sqrt(1 - cosine * cosine);
      s = Math.sin(s * angle) / sine;
      t = Math.sin(t * angle) / sine;
    }
    if (dot < 0) t = -t;
    into[i] = x * s + toward[j] * t;
    into[i + 1] = y * s + toward[j + 1] * t;
    into[i + 2] = z * s + toward[j + 2] * t;
    into[i + 3] = w * s + toward[j + 3] * t;
  }
}

/** The one instance. Set `amount`, then call `apply`. */
export const quaternionMix: QuaternionMix = new QuaternionMix();
