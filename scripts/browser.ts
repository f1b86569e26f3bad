import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from '@playwright/test';

/** Flags that give a headless browser software WebGL and keep it off the network. */
export const browserArguments: string[] = [
  '--enable-unsafe-swiftshader',
  '--disable-quic',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--no-proxy-server',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  // This takes the place of Playwright's list. Chrome's own web pages cost a second in every new window.
  `--disable-features=${[
    'WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,InitialWebUI,WebUIReloadButton,PreloadTopChromeWebUI',
    'AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,PaintHolding,ThirdPartyStoragePartitioning',
    'HttpsUpgrades,MediaRouter,OptimizationHints,Translate,LensOverlay',
  ]}`,
];

const APT_INSTALL = 'apt-get update && DEBIAN_FRONTEND=noninteractive apt-get install -y';

function onPath(names: readonly string[]): string[] {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name)));
}

function canUseApt(): boolean {
  return process.getuid?.() === 0 && existsSync('/etc/debian_version');
}

function findBrowser(): string | undefined {
  // The headless shell comes first, since it opens a page for much less work than a whole browser.
  const names = [
    'chromium-headless-shell',
    'chromium',
    'chromium-browser',
    'google-chrome',
    'google-chrome-stable',
    'chrome',
  ];
  const windowsRoots = [process.env.PROGRAMFILES, process.env['PROGRAMFILES(X86)'], process.env.LOCALAPPDATA];
  return [
    ...onPath(names),
    '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
    '/Applications/Chromium.app/Contents/MacOS/Chromium',
    ...windowsRoots.flatMap((root) => (root ? [join(root, 'Google/Chrome/Application/chrome.exe')] : [])),
    chromium.executablePath(),
  ].find((path) => existsSync(path));
}

/** The path of a Chrome or Chromium: `CHROME_PATH`, one that is installed, or one that this installs. */
export function ensureBrowser(): string {
  const chosen = process.env.CHROME_PATH;
  if (chosen) {
    if (!existsSync(chosen)) throw new Error(`CHROME_PATH is ${chosen}, and there is no such file.`);
    return chosen;
  }
  const installers = ['npx playwright install chromium'];
  if (canUseApt()) installers.unshift(`${APT_INSTALL} chromium-headless-shell`, `${APT_INSTALL} chromium`);
  let found = findBrowser();
  for (const command of installers) {
    if (found) break;
    console.log(`No Chrome or Chromium was found. Running: ${command}`);
    spawnSync(command, { shell: true, stdio: 'inherit' });
    found = findBrowser();
  }
  if (!found) throw new Error('The browser tests need Chrome or Chromium. Install one, or set CHROME_PATH.');
  return found;
}

/** The path of a stock Firefox: `FIREFOX_PATH`, one that is installed, or Debian's, which this installs. */
export function ensureFirefox(): string {
  const find = (): string | undefined =>
    [...onPath(['firefox-esr', 'firefox']), '/Applications/Firefox.app/Contents/MacOS/firefox'].find(existsSync);
  if (process.env.FIREFOX_PATH) return process.env.FIREFOX_PATH;
  if (!find() && canUseApt())
    spawnSync(`${APT_INSTALL} --no-install-recommends firefox-esr`, { shell: true, stdio: 'inherit' });
  const found = find();
  if (!found) throw new Error('This check needs Firefox. Install it, or set FIREFOX_PATH.');
  return found;
}
