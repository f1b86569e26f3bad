export { AnimatorCrowd } from './animator-crowd.js';
