import { once } from 'node:events';
import { WebSocketServer } from 'ws';
import { expect, test } from './fixtures.js';

const PAGES = '/test/browser/pages';
const RESTING = { alive: { legs: 'idle', arms: 'rest' } };
const MOVING = { alive: { legs: 'move', arms: 'rest' } };

const BRIDGES = {
  '@statelyai/inspect': {
    connect: (name) => {
      const inspector = game.createBrowserInspector({ url: new URL('stately-viewer.html', location.href).href });
      window.connection = game.connectStately(game[name], inspector);
    },
    afterEvent: 'xstate.after.600.guard.alive.arms.attack.windUp',
    isStop: ({ status }) => status === 'stopped',
  },
  '@xstate/inspect': {
    connect: (name) => {
      window.connection = game.connectXStateInspect(game[name], { url: 'xstate-viewer.html' });
    },
    afterEvent: 'xstate.after(600)#guard.alive.arms.attack.windUp',
    isStop: ({ type }) => type === 'service.stop',
  },
};

const seenBy = (window) => window.evaluate(() => viewer.seen);
const latest = async (window) => (await seenBy(window)).findLast(({ value }) => value);
const shows = (window, value) => expect.poll(async () => (await latest(window))?.value).toEqual(value);

async function openViewer(page, bridge, target) {
  const [popup] = await Promise.all([page.waitForEvent('popup'), page.evaluate(bridge.connect, target)]);
  await popup.waitForFunction(() => window.viewer);
  return popup;
}

/** Messages between two windows keep their order, so once this one is in, all that came before it are too. */
async function flush(from, to) {
  await to.evaluate(() => {
    window.flushed = new Promise((resolve) => addEventListener('message', ({ data }) => data === 'flush' && resolve()));
  });
  await from.evaluate(() => window.other.postMessage('flush', '*'));
  await to.evaluate(() => window.flushed);
}

test.beforeEach(async ({ page }) => {
  await page.goto(`${PAGES}/inspected.html`);
  await page.waitForFunction(() => window.game);
  await page.evaluate(() => {
    const { open } = window;
    // A new window each time: Stately's inspector names its own, and would reuse the last one.
    window.open = (url) => {
      window.other = open(url, '_blank');
      return window.other;
    };
  });
});

for (const [name, bridge] of Object.entries(BRIDGES)) {
  test(`${name}'s receiver follows a nested and parallel chart, from late in its run to the disconnect`, async ({
    page,
  }) => {
    const popup = await openViewer(page, bridge, 'runner');

    await test.step('a viewer that starts after 600 messages gets the chart first, then the state', async () => {
      await page.evaluate(() => {
        window.saved = game.runner.save();
        for (let step = 0; step <= 300; step++) game.runner.send({ type: step % 2 ? 'halt' : 'go' });
      });
      await popup.evaluate(() => viewer.listen());
      await shows(popup, MOVING);
      const [first] = await seenBy(popup);
      expect(first.name).toBe('guard');
      for (const text of ['not moving', '!context.dead', 'swing', 'deep']) expect(first.definition).toContain(text);
    });

    await test.step('transitions and timers arrive, and quiet frames send nothing', async () => {
      await flush(page, popup);
      await popup.evaluate(() => viewer.seen.splice(0));
      await page.evaluate(() => {
        game.runner.send({ type: 'set', fields: { moving: true } });
        game.runner.send({ type: 'hit' });
        for (let frame = 0; frame < 36; frame++) game.runner.FSMRun(1 / 60);
      });
      await shows(popup, { alive: { legs: 'move', arms: { attack: { strike: 'deep' } } } });
      const seen = await seenBy(popup);
      expect(seen).toHaveLength(6);
      expect(seen[4].event.type).toBe(bridge.afterEvent);
      expect(seen.filter(({ isHandled }) => isHandled === false)).toEqual([]);
    });

    await test.step('the owner stays out of events and the context', async () => {
      await page.evaluate(() => game.runner.send({ type: 'set', fields: { foe: game.owner, world: [game.scene] } }));
      const fields = { foe: '[owner]', world: ['[Scene]'] };
      await expect.poll(async () => (await latest(popup)).context).toEqual({ moving: true, dead: false, ...fields });
      expect((await seenBy(popup)).at(-2).event).toEqual({ type: 'set', fields });
    });

    await test.step('a restore shows, and so does a reload of the viewer', async () => {
      await page.evaluate(() => game.runner.restore(window.saved));
      await shows(popup, RESTING);
      await popup.reload();
      await popup.waitForFunction(() => window.viewer);
      await popup.evaluate(() => viewer.listen());
      await shows(popup, RESTING);
    });

    await test.step('after a disconnect, the stop is the last message', async () => {
      await page.evaluate(() => {
        window.connection.disconnect();
        game.runner.send({ type: 'go' });
      });
      await flush(page, popup);
      expect(bridge.isStop((await seenBy(popup)).at(-1))).toBe(true);
    });

    await test.step('it follows an FSM that gains a state, and an animator with hostile names', async () => {
      await popup.close();
      const first = await openViewer(page, bridge, 'fsm');
      await first.evaluate(() => viewer.listen());
      await shows(first, '1');
      await page.evaluate(() => {
        game.addState(2);
        game.fsm.nextState = 2;
        game.fsm.FSMRun();
      });
      await shows(first, '2');
      expect((await seenBy(first)).filter(bridge.isStop)).toHaveLength(1);
      await page.evaluate(() => window.connection.disconnect());
      await first.close();

      const second = await openViewer(page, bridge, 'animator');
      await second.evaluate(() => viewer.listen());
      await shows(second, '<img onerror=x>');
      await page.evaluate(() => {
        for (const trigger of ['<img onerror=x>', 'a"b']) {
          game.animator.setTrigger(trigger);
          game.animator.update(0.1);
        }
      });
      await shows(second, '待机');
    });
  });
}

test("@xstate/inspect's viewer can send events, and no other window or origin can", async ({
  page,
  context,
  baseURL,
}) => {
  const popup = await openViewer(page, BRIDGES['@xstate/inspect'], 'runner');
  await popup.evaluate(() => viewer.listen());
  await shows(popup, RESTING);
  const { sessionId } = await latest(popup);
  await popup.evaluate((id) => viewer.send(id, { type: 'go' }), sessionId);
  await shows(popup, MOVING);

  const halt = {
    type: 'xstate.event',
    event: JSON.stringify({ name: 'halt', data: { type: 'halt' }, origin: sessionId }),
  };
  const valueAfter = async (sender, messages) => {
    await sender.evaluate((all) => {
      window.other = window.opener ?? window.parent;
      for (const message of all) window.other.postMessage(message, '*');
    }, messages);
    await flush(sender, page);
    return page.evaluate(() => game.runner.value);
  };

  const malformed = [
    null,
    'text',
    { ...halt, event: '{' },
    { ...halt, event: 'null' },
    { ...halt, sessionId: 'another' },
    { ...halt, event: halt.event.replace(sessionId, 'x') },
  ];
  expect(await valueAfter(popup, malformed)).toEqual(MOVING);

  await page.evaluate(() => void document.body.appendChild(document.createElement('iframe')));
  expect(await valueAfter(page.frames()[1], [halt])).toEqual(MOVING);
  expect(await valueAfter(popup, [halt])).toEqual(RESTING);
  await page.evaluate(() => game.runner.send({ type: 'go' }));
  const asInTheReadme = { type: 'xstate.event', event: '{ "type": "halt" }', service: sessionId };
  expect(await valueAfter(popup, [asInTheReadme])).toEqual(RESTING);
  await page.evaluate(() => game.runner.send({ type: 'go' }));

  // The window that it opened goes to another origin: a page that this test supplies itself.
  const elsewhere = `${baseURL.replace('127.0.0.1', 'localhost')}/elsewhere`;
  await context.route(elsewhere, (route) =>
    route.fulfill({ contentType: 'text/html', body: '<link rel="icon" href="data:,">' }),
  );
  await Promise.all([popup.waitForURL(elsewhere), popup.evaluate((url) => location.assign(url), elsewhere)]);
  expect(await valueAfter(popup, [halt])).toEqual(MOVING);
});

test("@xstate/inspect's viewer works in an iframe, is deaf after a disconnect, and must be a web page", async ({
  page,
}) => {
  await page.evaluate(() => {
    const iframe = document.body.appendChild(document.createElement('iframe'));
    window.connection = game.connectXStateInspect(game.runner, { url: 'xstate-viewer.html', iframe });
  });
  const frame = page.frames()[1];
  await frame.waitForFunction(() => window.viewer);
  await frame.evaluate(() => viewer.listen());
  await shows(frame, RESTING);
  const { sessionId } = await latest(frame);
  await page.evaluate(() => window.connection.disconnect());
  await frame.evaluate((id) => {
    window.other = window.parent;
    viewer.send(id, { type: 'go' });
  }, sessionId);
  await flush(frame, page);
  expect(await page.evaluate(() => game.runner.value)).toEqual(RESTING);
  await expect(page.evaluate(() => game.connectXStateInspect(game.runner, { url: 'about:blank' }))).rejects.toThrow(
    /http or https/,
  );
});

test("@statelyai/inspect's WebSocket receiver gets the chart from a relay that keeps only 200 messages", async ({
  page,
  context,
}) => {
  const relay = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  await once(relay, 'listening');
  const url = `ws://127.0.0.1:${relay.address().port}`;
  const all = [];
  relay.on('connection', (socket) => {
    for (const message of all.slice(-200)) socket.send(message);
    socket.on('message', (message) => all.push(String(message)));
  });
  try {
    await page.evaluate((url) => void game.connectStately(game.runner, game.createWebSocketInspector({ url })), url);
    await expect.poll(() => all.length).toBe(2);
    await page.evaluate(() => {
      for (let step = 0; step < 300; step++) game.runner.send({ type: step % 2 ? 'halt' : 'go' });
      game.runner.send({ type: 'pause' });
    });
    await expect.poll(() => JSON.parse(all.at(-1)).snapshot?.value).toBe('paused');
    const late = await context.newPage();
    await late.goto(`${PAGES}/stately-viewer.html`);
    await late.waitForFunction(() => window.viewer);
    await late.evaluate((url) => void viewer.listen(url), url);
    await shows(late, 'paused');
  } finally {
    for (const socket of relay.clients) socket.terminate();
    relay.close();
  }
});
