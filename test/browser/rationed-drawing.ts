/** Skips WebGL's draw calls, which are slow in software, except while `redPixels` takes a picture. */
export function rationDrawing(page) {
  return page.addInitScript(() => {
    for (const name of ['clear', 'drawArrays', 'drawElements', 'drawElementsInstanced']) {
      const draw = WebGL2RenderingContext.prototype[name];
      WebGL2RenderingContext.prototype[name] = function (...args) {
        if (window.takingPicture) draw.apply(this, args);
      };
    }
  });
}

/** Draws the next frame, and counts the bright red pixels in each of so many columns. */
export function redPixels(canvas, columns = 2) {
  return canvas.evaluate(async (source, columns) => {
    window.takingPicture = true;
    await new Promise(requestAnimationFrame);
    window.takingPicture = false;
    const { width, height } = source;
    const pen = new OffscreenCanvas(width, height).getContext('2d');
    pen.drawImage(source, 0, 0);
    const { data } = pen.getImageData(0, 0, width, height);
    const counts = Array(columns).fill(0);
    for (let at = 0; at < data.length; at += 4) {
      if (data[at] > 150 && data[at + 1] < 70 && data[at + 2] < 70)
        counts[Math.floor((((at / 4) % width) / width) * columns)]++;
    }
    return counts;
  }, columns);
}
