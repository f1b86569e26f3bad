import { test as base, expect } from '@playwright/test';

/** Playwright's `test`, failing on a console error, an uncaught error, or a request that leaves the origin. */
export const test = base.extend<{ problems: string[] }>({
  problems: [
    async ({ context, baseURL }, use) => {
      const problems: string[] = [];
      context.on('console', (message) => message.type() === 'error' && problems.push(`console: ${message.text()}`));
      context.on('weberror', (error) => problems.push(`uncaught: ${error.error().message}`));
      await context.route(
        (url) => /^https?:$/.test(url.protocol) && url.origin !== baseURL,
        (route) => {
          problems.push(`request: ${route.request().url()}`);
          return route.abort();
        },
      );
      await use(problems);
      expect(problems).toEqual([]);
    },
    { auto: true },
  ],
});

export { expect };
