// The page that `framechart studio` serves.
import { mountStudio } from './mount.js';
import { Workbench } from './work/workbench.js';

mountStudio(document.querySelector('main') as HTMLElement, new Workbench({ served: true }));
