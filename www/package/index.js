// The classic script does the work, so that a bundler and a <script> tag get the same code.
import '../../dist/loopscope.js';

export const { analyse, renderSvg, mount } = globalThis.loopscope;
