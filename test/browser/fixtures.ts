import { test as base, expect } from '@playwright/test';

/** Playwright's `test`, failing on a console error, an uncaught error, or a request that leaves the origin. */
export const test = base.extend<{ problems: string[] }>({
  problems: [
    async ({ context, baseURL }, use) => {
      const problems: string[] = [];
      context.on('console', (message) => message.type() === 'error' && problems.push(`console: ${message.text()}`));
      context.on('weberror', (error) => problems.push(`uncaught: ${error.error().message}`));
      // The browser resolves no host but 127.0.0.1. A route would stop these too, but slows every one of a page's modules.
      const isElsewhere = (url) => /^http/.test(url) && new URL(url).origin !== baseURL;
      context.on(
        'requestfailed',
        (request) => isElsewhere(request.url()) && problems.push(`request: ${request.url()}`),
      );
      context.on('response', async (response) => {
        // What a test answers itself has no server.
        const server = isElsewhere(response.url()) && (await response.serverAddr().catch(() => null));
        if (server) problems.push(`request: ${response.url()}`);
      });
      await use(problems);
      expect(problems).toEqual([]);
    },
    { auto: true },
  ],
});

export { expect };
