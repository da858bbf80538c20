/** tools/bundle.mjs provides this module, which holds all of www/styles as one string. */
declare module 'loopscope:styles' {
  const styles: string;
  export default styles;
}
