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

/** Draws the next frame, and counts the bright red pixels in its left half and its right. */
export function redPixels(canvas) {
  return canvas.evaluate(async (source) => {
    window.takingPicture = true;
    await new Promise(requestAnimationFrame);
    window.takingPicture = false;
    const { width, height } = source;
    const pen = new OffscreenCanvas(width, height).getContext('2d');
    pen.drawImage(source, 0, 0);
    const { data } = pen.getImageData(0, 0, width, height);
    const halves = [0, 0];
    for (let at = 0; at < data.length; at += 4) {
      if (data[at] > 150 && data[at + 1] < 70 && data[at + 2] < 70) halves[(at / 4) % width < width / 2 ? 0 : 1]++;
    }
    return halves;
  });
}
