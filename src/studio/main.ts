// The page that `framechart studio` serves.
import { servedFolder } from './files/folder.js';
import { mountStudio } from './mount.js';
import { Workbench } from './work/workbench.js';

mountStudio(document.querySelector('main') as HTMLElement, new Workbench({ folder: servedFolder }));
