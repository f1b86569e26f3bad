import { type ImportOptions, importController } from 'framechart/unity';

addEventListener('message', ({ data }: MessageEvent<{ bytes: Uint8Array; options: ImportOptions }>) => {
  try {
    postMessage({ result: importController(data.bytes, data.options) });
  } catch (error) {
    postMessage({ failure: (error as Error).message });
  }
});
